import { setImmediate as nextTurn } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";

import { onTestFinished, vi } from "vitest";
import { markdownTheme, theme } from "../../../cli/terminal/themes.ts";
import { Keyboard, Panel } from "../../../client/panel/index.ts";
import { readCall } from "../../../protocol/call/read-call.ts";
import { KEY_TIMES } from "../../../protocol/key-times.ts";
import { resultOf } from "../../../protocol/result/result.ts";
import { diff, patched } from "../../../protocol/view.ts";
import { begin } from "../../../server/questionnaire/begin.ts";
import { detailsOf } from "../../../server/questionnaire/details.ts";
import { withImageActions } from "../../../server/questionnaire/images.ts";
import { withOffers } from "../../../server/questionnaire/offers.ts";
import { omitting } from "../../../server/questionnaire/omitting.ts";
import { reduce } from "../../../server/questionnaire/reduce.ts";
import { viewOf } from "../../../server/questionnaire/view.ts";
import { PAUSE, piecesOf } from "../../support/hands.js";
import { bytesOfKey } from "../../support/keys.js";

/** Longer than the guard ever holds a key to see what follows it. */
const UNDECIDED_MS = 250;

/** The panel's clock moves only when a test says so. */
export async function wait(milliseconds) {
  for (let left = milliseconds; left > 0; left -= 5) {
    vi.advanceTimersByTime(Math.min(left, 5));
    await nextTurn();
  }
}

const CURSOR_MARKERS = ["c", "fc", "/fc"].map((name) => `\x1b_pi:${name}\x07`);

export const plain = (line) =>
  stripVTControlCharacters(CURSOR_MARKERS.reduce((text, marker) => text.replace(marker, ""), line)).trimEnd();

/** The real reducer behind a `ShownView`. As on the wire, a patch comes some time after its intent. */
function show(call, status, attach, offersLater, omit) {
  const reading = readCall(call);
  if (reading.kind !== "call") throw new Error(JSON.stringify(reading.problems));
  const closing = new AbortController();
  function project() {
    const plainView = viewOf(shown.questionnaire, { waiting: 0, ...status }, true);
    const view = withOffers(plainView, shown.questionnaire.place, offersLater);
    return attach ? withImageActions(view, shown.questionnaire) : view;
  }
  const shown = {
    questionnaire: omitting(begin(reading.call), omit),
    closed: closing.signal,
    sent: [],
    attach,
    dispatch(event) {
      shown.questionnaire = reduce(shown.questionnaire, event, { explains: true, picksTexts: true });
      const [{ ending }, { later }] = [shown.questionnaire, shown.questionnaire.place];
      shown.closing = { ending, pending: later === "confirmed" || undefined };
      if (ending || shown.closing.pending) closing.abort();
      else shown.view = patched(shown.view, diff(shown.view, project()));
    },
    reportVisible() {},
    keepLateDraft(_, text) {
      shown.lateDraft = text;
    },
    async send(intent) {
      if (closing.signal.aborted) return;
      shown.sent.push(intent);
      await Promise.resolve();
      shown.dispatch(intent);
    },
  };
  shown.view = project();
  return shown;
}

/** A panel on a terminal of the given size, past its guard unless `guarded`. */
export function openPanel(
  call,
  { cols = 80, rows = 24, guarded = false, status, attach, offersLater, omit, ...options } = {},
) {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => vi.useRealTimers());
  }
  const shown = show(call, status, attach, offersLater, omit);
  const tui = { terminal: { columns: cols, rows }, requestRender() {} };
  const told = [];
  const { keyboard = new Keyboard((message) => told.push(message)) } = options;
  const onFault = (error) => void Promise.reject(error);
  const hostTools = { cwd: process.cwd(), lendTerminal: (work) => work("ignore") };
  const host = {
    tui,
    theme,
    markdownTheme,
    hostTools,
    collapseKey: "ctrl+\\",
    onZoom() {},
    onDone: vi.fn(),
    onFault,
  };
  const panel = new Panel({ ...host, shown, ...options, keyboard });
  const raw = () => panel.render(tui.terminal.columns);
  panel.focused = true;
  raw();
  if (!guarded) vi.advanceTimersByTime(1000);

  const lines = () => raw().map(plain);
  const screen = () => `\n${lines().join("\n")}\n`;
  async function settle(act) {
    raw();
    act();
    await nextTurn();
    vi.advanceTimersByTime(UNDECIDED_MS);
    await nextTurn();
    await nextTurn();
    return screen();
  }
  function locate(text) {
    const y = lines().findIndex((line) => line.includes(text));
    if (y < 0) throw new Error(`${text} is not in${screen()}`);
    return { x: lines()[y].indexOf(text), y };
  }
  const burst = (chunk) => settle(() => panel.handleInput(chunk));
  async function type(input) {
    for (const { bytes } of piecesOf(input)) await (bytes === PAUSE ? wait(KEY_TIMES.typing) : burst(bytes));
    return screen();
  }

  return {
    panel,
    shown,
    keyboard,
    /** The messages that the host was asked to show. */
    told,
    isDone: () => host.onDone.mock.calls.length > 0,
    raw,
    lines,
    screen,
    type,
    /** All in one read, as a paste without brackets comes. */
    burst,
    press: (...keys) => type(keys.map(bytesOfKey).join("")),
    paste: (text) => type(`\x1b[200~${text}\x1b[201~`),
    click: (text) => settle(() => panel.handleMouse({ type: "click", button: "left", ...locate(text) })),
    wheel: (text, wheelDelta) =>
      settle(() => panel.handleMouse({ type: "wheel", button: "none", wheelDelta, ...locate(text) })),
    resize: (columns, rows) => Object.assign(tui.terminal, { columns, rows }),
    cursorLine: () => lines().find((line) => line.includes("▸")),
    /** What the model gets, once the questionnaire has ended. */
    result() {
      const { ending } = shown.questionnaire;
      return ending && JSON.parse(resultOf(detailsOf(shown.questionnaire, ending)).text);
    },
  };
}
