import { type MarkdownTheme, visibleWidth } from "@mariozechner/pi-tui";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { SAMPLE_CALL } from "../../protocol/call/sample-call.ts";
import type { Option } from "../../protocol/schemas/call.ts";
import type { Row, View } from "../../protocol/schemas/view.ts";
import { paramsValidators } from "../../protocol/validators.generated.js";
import { Drawing } from "./draw/drawing.ts";
import { commandFor, liveActions } from "./input/keys.ts";
import { keystrokesOf } from "./input/keystrokes.ts";
import type { PanelTheme } from "./theme.ts";

const option = ({ label, description, preview }: Option, id: number): Row => ({
  id,
  kind: "option",
  label,
  number: id + 1,
  selected: false,
  recommended: id === 0,
  description,
  preview,
  note: "A note",
  actions: { confirm: "next" },
});

const viewOf = (options: Option[]): View => ({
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
  rows: options.map(option),
  cursor: 0,
  actions: { move: "move" },
});

/**
 * Reads and draws a question that nobody sees. The first drawing in a process takes some 25 ms, mostly for pi-tui to compile the
 * pattern that measures emoji, and a host with time to spare can spend that before the first call.
 */
export function warmUpPanel(theme: PanelTheme, markdownTheme: MarkdownTheme): void {
  // For a grapheme of over 1,000 characters, V8 compiles that pattern straight to machine code. For a shorter one, it
  // first makes 400 KB of bytecode.
  visibleWidth(`★${"\u0301".repeat(1000)}`);
  const drawing = new Drawing({ theme, markdownTheme }, {});
  const view = viewOf(readOrRefuse(SAMPLE_CALL).questions[0]?.options ?? []);
  paramsValidators["view/open"]?.({ id: "sample", revision: 0, view, sequence: 0 });
  drawing.draw({ view, width: 120, height: 30 });
  keystrokesOf("j");
  commandFor("j", liveActions(view, drawing.keyConditions), false);
}
