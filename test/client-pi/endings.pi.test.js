import { describe, expect, test } from "vitest";
import { askUser } from "../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../support/pi.js";
import { call, DATABASE, DROP, INTERVIEW, LAYOUT } from "./calls.js";
import { startWithOtherExtension } from "./other-extension.js";

const SPINNER = { on: "\x1b]9;4;3", off: "\x1b]9;4;0" };
const switching = (mode) => ({
  tab: "Plan",
  question: "Start building?",
  options: [{ label: "Build", recommended: true, action: { type: "mode-switch", mode } }, { label: "Wait" }],
  reason: "the plan is whole",
});

// Old pi runs the rest of a message's calls after an abort.
describe.each(LINES)("on $name pi", (line) => {
  test("Esc in pi's editor aborts the turn, which closes its questions as interrupted with the answers so far", async () => {
    const pi = await startPi(line);
    await pi.ask(call(DROP, DATABASE), call(LAYOUT));
    pi.press("enter");
    await pi.waitFor("2. Postgres");
    pi.press("ctrl+\\");
    await pi.waitFor("to answer");
    pi.press("esc");
    await pi.waitFor("Interrupted · partial: 1 of 2 answered");
    await pi.waitForGone(/to answer|Working|▸/);
    pi.send("Go on.");
    const { messages } = await pi.model.nextRequest(({ prompt }) => prompt === "Go on.");
    expect(JSON.parse(messages.find(({ role }) => role === "tool").content)).toMatchObject({
      cancelled: true,
      interrupted: true,
      answers: [{ tab: "Drop", answer: "Yes" }],
    });
    expect(pi.bells).toBe(1);
    expect(pi.output).not.toContain(SPINNER.on);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("only a person's submit switches the mode, and the result survives a listener that aborts the turn", async () => {
    const pi = await startWithOtherExtension(line);
    expect(await pi.ask(call(switching("declined")))).toMatch(/Build ★.*Switches to declined mode/s);
    pi.press("space", "esc", "esc");
    expect(await pi.result()).toMatchObject({ cancelled: true, answers: [{ answer: "Build" }] });
    pi.model.script(askUser({ ...call(switching("timed out")), timeoutSeconds: 0.2 }));
    pi.send("Again.");
    expect((await pi.result()).answers).toMatchObject([{ answer: "Build", timedOut: true }]);
    pi.send("/ask-user auto on");
    await pi.waitFor("Ask: auto");
    pi.model.script(askUser(call(switching("auto"))));
    pi.send("Again.");
    expect((await pi.result()).answers).toMatchObject([{ answer: "Build", auto: true }]);
    expect(pi.heard("pi-ask:mode-switch")).toEqual([]);

    await pi.ask({ ...call(switching("aborting")), requiresHuman: true });
    pi.press("enter");
    await pi.waitFor("✓ Plan: 1. Build");
    await pi.waitForGone("Working");
    expect(pi.heard("pi-ask:mode-switch")).toEqual([{ mode: "aborting" }]);
    pi.send("Go on.");
    const { messages } = await pi.model.nextRequest(({ prompt }) => prompt === "Go on.");
    expect(JSON.parse(messages.findLast(({ role }) => role === "tool").content)).toEqual({
      cancelled: false,
      answers: [{ tab: "Plan", answer: "Build" }],
    });
  });

  test("Answer 3 of 4, decline: the three answers reach the model", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    await pi.ask(INTERVIEW);
    pi.press("enter", "space", "enter", "enter", "esc", "esc");
    await pi.waitFor("Esc again declines");
    pi.press("esc");
    expect(await pi.result()).toEqual({
      cancelled: true,
      answers: [
        { tab: "Layout", answer: "Sidebar" },
        { tab: "Extras", answers: ["Dark mode"] },
        { tab: "Database", answer: "Postgres" },
      ],
      guidance: expect.stringContaining("not consent"),
    });
    await pi.waitFor("Declined · partial: 3 of 4 answered");
    expect(pi.session().findLast(({ message }) => message?.role === "toolResult").message.isError).toBe(false);
  });
});
