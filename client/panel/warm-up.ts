import type { MarkdownTheme } from "@mariozechner/pi-tui";
import type { Row, View } from "../../protocol/schemas/view.ts";
import { Drawing } from "./draw/drawing.ts";
import { commandFor, liveActions } from "./input/keys.ts";
import { keystrokesOf } from "./input/keystrokes.ts";
import type { PanelTheme } from "./theme.ts";

const option = (id: number): Row => ({
  id,
  kind: "option",
  label: "An option",
  number: id + 1,
  selected: false,
  recommended: id === 0,
  description: "What it costs",
  note: "A note",
  actions: { confirm: "next" },
});

const SAMPLE: View = {
  waiting: 0,
  tabs: [
    { kind: "question", label: "A tab", answered: false },
    { kind: "review", label: "Review", answered: false },
  ],
  page: 0,
  kind: "single",
  title: "A question?",
  required: false,
  reason: "A reason",
  rows: [option(0), option(1)],
  cursor: 0,
  actions: { move: "move" },
};

/**
 * Draws a question that nobody sees. The first drawing in a process takes some 25 ms, mostly for pi-tui to compile the
 * pattern that measures emoji, and a host with time to spare can spend that before the first call.
 */
export function warmUpPanel(theme: PanelTheme, markdownTheme: MarkdownTheme): void {
  const drawing = new Drawing({ theme, markdownTheme }, {});
  drawing.draw({ view: SAMPLE, width: 100, height: 30 });
  keystrokesOf("j");
  commandFor("j", liveActions(SAMPLE, drawing.keyConditions), false);
}
