import { CURSOR_MARKER, visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { expect, it } from "vitest";
import { theme } from "../../../cli/terminal/themes.ts";
import { collapsedRow } from "../../../client/panel/index.ts";
import { cleanLine, cleanText } from "../../../protocol/clean-text.ts";
import { arbitraryCall, arbitraryText } from "../../support/arbitrary-call.js";
import { fuzz } from "../../support/fuzz.js";
import { openPanel, plain } from "./open-panel.js";

const KEYS = ["\x1b[B", "\x1b[A", "\t", "\x1b[Z", "\r", "\x1b[27u", " ", "n", "m", "?", "/", "J", "z", "3", "数"];
const input = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...KEYS) },
  { weight: 1, arbitrary: arbitraryText.map((text) => `\x1b[200~${text}\x1b[201~`) },
);
const status = fc.record(
  {
    asker: arbitraryText.map(cleanLine),
    waiting: fc.nat(255),
    countdown: fc.record({ seconds: fc.nat(100_000), paused: fc.boolean() }),
  },
  { requiredKeys: [] },
);
const keyConditions = fc.record({ call: arbitraryCall, inputs: fc.array(input, { maxLength: 12 }), status });
const height = fc.oneof(fc.integer({ min: 8, max: 14 }), fc.integer({ min: 8, max: 60 }));

async function panelIn({ call, inputs, status }) {
  const panel = openPanel(call, { status });
  for (const chunk of inputs) await panel.type(chunk);
  return panel;
}

function faultsOf(panel, width, rows) {
  panel.resize(width, rows);
  const { view } = panel.shown;
  const lines = panel.raw();
  const all = [...lines, collapsedRow(view, "ctrl+\\", theme, width)];
  const shows = (text) => lines.some((line) => line.includes(text));
  // The editor needs four columns, and a text box four more. In fewer, the row stands in for the editor's cursor.
  const isTooNarrow = width < (view.kind === "text" ? 8 : 4);
  const hasCursor = view.editor ? shows(CURSOR_MARKER) || (isTooNarrow && shows("▸")) : shows("▸");
  return [
    all.some((line) => visibleWidth(line) > width) && "a line is too wide",
    all.some((line) => /[\t\n]/.test(line) || cleanText(plain(line)) !== plain(line)) && "a line is not clean",
    lines.length > (panel.panel.isZoomed ? rows : Math.max(5, Math.round(rows * 0.75))) && "it is too tall",
    !hasCursor && "the cursor is out of view",
  ].filter(Boolean);
}

it("any view draws at every width from 1 to 200, within its bounds and with the cursor in view", async () => {
  const property = fc.asyncProperty(keyConditions, height, async (given, rows) => {
    const panel = await panelIn(given);
    for (let width = 1; width <= 200; width++) {
      const faults = faultsOf(panel, width, rows);
      if (faults.length > 0) expect(faults, `at ${width}×${rows}:${panel.screen()}`).toEqual([]);
    }
  });
  await fc.assert(property, fuzz(10));
}, 180_000);

it("the panel keeps its height as the cursor moves", async () => {
  const property = fc.asyncProperty(
    arbitraryCall,
    fc.integer({ min: 1, max: 200 }),
    height,
    async (call, cols, rows) => {
      const panel = openPanel(call, { cols, rows });
      if (panel.shown.view.editor) await panel.press("esc");
      const { length } = panel.lines();
      for (const _ of panel.shown.view.rows) {
        await panel.press("down");
        expect(panel.lines()).toHaveLength(length);
        expect(faultsOf(panel, cols, rows)).toEqual([]);
      }
    },
  );
  await fc.assert(property, fuzz(100));
});
