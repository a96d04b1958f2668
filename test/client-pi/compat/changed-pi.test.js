// What happens when pi's private fields are gone, on its real components and a simulated clock.
import { ExtensionInputComponent, ExtensionSelectorComponent, initTheme } from "@mariozechner/pi-coding-agent";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Keyboard } from "../../../client/panel/index.ts";
import { addToSystemPrompt } from "../../../client-pi/compat/pi-versions.ts";
import { DialogGuard } from "../../../client-pi/screen/dialog-guard.ts";

const OPTIONS = ["1. SQLite", "2. Postgres", "3. MySQL"];
const LIST = {
  items: OPTIONS.map((label) => ({ label })),
  typing: { labels: ["SQLite", "Postgres", "MySQL"] },
};
const COLLAPSE_KEY = "\x1c";
const EDITOR = { render: () => [], getText: () => "" };

initTheme("dark");
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Shows one dialog. `change` gives what an extension sees of pi's component, and `seeFocus` of its focus. */
function show({ list, traits = {}, change = () => ({}), seeFocus = (focused) => focused, ctx = { mode: "tui" } }) {
  const listeners = new Set();
  const pi = { focused: EDITOR, opened: 0, replies: [], told: [] };
  const tui = { stopped: false, requestRender() {}, getFocusedComponent: () => seeFocus(pi.focused) };
  const onTerminalInput = (listener) => listeners.add(listener) && (() => listeners.delete(listener));
  const ui = { onTerminalInput, setWidget() {}, getEditorText: () => "" };
  const tell = (message) => pi.told.push(message);
  const guard = new DialogGuard({
    ctx: { ...ctx, ui },
    tui,
    keyboard: new Keyboard(tell),
    collapseKey: "ctrl+\\",
    notices: { tell },
    sidecar: { reportIntent() {} },
  });
  const open = (signal) =>
    new Promise((resolve) => {
      function close(reply = null) {
        pi.focused = EDITOR;
        resolve(reply);
      }
      signal.addEventListener("abort", () => close());
      const real = list
        ? new ExtensionSelectorComponent("Which?", OPTIONS, close, close)
        : new ExtensionInputComponent("What?", "", close, close);
      pi.opened++;
      pi.focused = { render: () => [], handleInput: (data) => real.handleInput(data), ...change(real) };
    });
  const withdrawal = new AbortController();
  const showNext = () =>
    guard.show({ show: open, list, traits }, withdrawal.signal).then(
      (reply) => pi.replies.push(reply),
      () => guard.close("interrupted"),
    );
  showNext();
  return Object.assign(pi, {
    showNext,
    withdraw: () => withdrawal.abort(),
    /** Types after a pause, and lets time pass. */
    async type(...keys) {
      await vi.advanceTimersByTimeAsync(2000);
      for (const key of keys) {
        if (![...listeners].some((listener) => listener(key)?.consume)) pi.focused.handleInput?.(key);
        await vi.advanceTimersByTimeAsync(150);
      }
      await vi.advanceTimersByTimeAsync(5000);
    },
  });
}

test.each([
  ["gone", () => undefined],
  ["null", () => null],
  ["something else", () => ({ id: 7 })],
])("when the focus is %s, each dialog opens only on the key, and once", async (_, seeFocus) => {
  const pi = show({ list: LIST, seeFocus });
  await pi.type("\r");
  expect([pi.opened, pi.replies]).toEqual([0, []]);
  await pi.type(COLLAPSE_KEY);
  await pi.type("j", "\r");
  pi.showNext();
  await pi.type("\r");
  expect([pi.opened, pi.replies]).toEqual([1, ["2. Postgres"]]);
});

test("a dialog that looks like pi's editor is not taken for it", async () => {
  const pi = show({ change: () => ({ getText: () => "" }) });
  await pi.type("h", "i", "\r");
  expect([pi.opened, pi.replies]).toEqual([1, ["hi"]]);
});

describe.each([
  ["hides its cursor", () => ({})],
  [
    "ignores j and k",
    (real) => ({ selectedIndex: 0, handleInput: (data) => /[jk]/.test(data) || real.handleInput(data) }),
  ],
])("in a list that %s", (_, change) => {
  test.each(["2", "j"])("%s and Enter choose nothing, and the arrows still work", async (key) => {
    const pi = show({ list: LIST, change });
    await pi.type(key, "\r");
    expect(pi.replies).toEqual([]);
    await pi.type("\x1b[B", "\r");
    expect(pi.replies).toEqual(["2. Postgres"]);
  });
});

describe("a box that can't be read shows what was typed", () => {
  test("when it is left", async () => {
    const pi = show({});
    await pi.type("h", "i", "\x1b");
    expect(pi.told).toEqual(["You left the box, so this text was not sent:\nhi"]);
  });

  test("when it is withdrawn", async () => {
    const pi = show({});
    await pi.type("h", "i");
    pi.withdraw();
    await pi.type();
    expect(pi.told).toEqual(["The question was withdrawn. This text was not sent:\nhi"]);
  });
});

test("a secret's box that can't be masked says so, and a withdrawal does not show its text", async () => {
  const pi = show({ traits: { secret: true } });
  await pi.type(..."hunter2");
  expect(pi.told).toEqual([expect.stringContaining("can't mask")]);
  pi.withdraw();
  await pi.type();
  expect(pi.told.join()).not.toContain("hunter");
});

test("unless pi is known to stack dialogs, a withdrawal does not close the one that covers ours", async () => {
  const pi = show({ list: LIST, ctx: {} });
  const another = { render: () => [] };
  pi.focused = another;
  pi.withdraw();
  await pi.type();
  expect(pi.focused).toBe(another);
});

test.each([undefined, {}, { sections: [] }, { sections: new Map() }])(
  "with options of the prompt like %o, the guidance is appended to it",
  (systemPromptOptions) => {
    const event = { systemPrompt: "Be brief.", systemPromptOptions };
    expect(addToSystemPrompt(event, "Ask.")).toEqual({ systemPrompt: "Be brief.\n\nAsk." });
  },
);
