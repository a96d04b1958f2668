import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { askUser, makeGate } from "../support/model.js";
import { LINES, startPi } from "../support/pi.js";
import { signal } from "../support/processes.js";
import { call, DATABASE, DROP, EXTRAS, LAYOUT, NAME } from "./calls.js";
import { startWithNeighbour } from "./neighbour.js";

const WITH_PROGRESS = { settings: { terminal: { showTerminalProgress: true } } };
const SPINNER = { on: "\x1b]9;4;3", off: "\x1b]9;4;0" };
const spins = ({ output }) => output.lastIndexOf(SPINNER.on) > output.lastIndexOf(SPINNER.off);
const lastResult = (pi) => pi.session().findLast(({ message }) => message?.role === "toolResult")?.message;
const switching = (mode) => ({
  tab: "Plan",
  question: "Start building?",
  options: [{ label: "Build", recommended: true, action: { type: "mode-switch", mode } }, { label: "Wait" }],
  reason: "the plan is whole",
});

async function killSidecarForGood(pi) {
  let pid;
  for (let deaths = 0; deaths < 3; deaths++) {
    pid = await pi.sidecarPid(pid);
    signal(pid, "SIGKILL");
  }
}

const ENDINGS = [
  { ending: "submitted", end: (pi) => pi.press("enter") },
  { ending: "declined", end: (pi) => pi.press("esc") },
  { ending: "redirected", end: (pi) => pi.press("up", "enter") },
  { ending: "timedOut", timeoutSeconds: 2, end: () => {} },
  { ending: "interrupted", end: (pi) => pi.neighbour("abort") },
  { ending: undefined, end: killSidecarForGood },
];

describe.each(LINES)("on $name pi", (line) => {
  test("submit, decline, redirect, time-out, abort and error each release title, spinner and hold once", async () => {
    const pi = await startWithNeighbour(line, WITH_PROGRESS);
    for (const [index, { ending, timeoutSeconds, end }] of ENDINGS.entries()) {
      const [titles, holds] = [pi.titles.length, pi.heard("herdr:blocked").length];
      const [gate, isLive, before] = [makeGate(), ending !== "interrupted", lastResult(pi)?.toolCallId];
      pi.model.script(askUser({ ...call(DROP), timeoutSeconds }), ...(isLive ? [{ text: [gate, "Done."] }] : []));
      pi.send("Go.");
      await pi.waitFor("▸ ○ 1. Yes");
      expect({ title: pi.title, spins: spins(pi) }, ending).toEqual({ title: "? π - project", spins: false });
      if (!timeoutSeconds) await pi.waitForPanel();

      await end(pi);
      await pi.waitFor(() => lastResult(pi)?.toolCallId !== before);
      expect(lastResult(pi).details?.ending).toBe(ending);
      expect(lastResult(pi).isError).toBe(ending === undefined);
      if (isLive) await pi.waitFor((screen) => spins(pi) && screen.includes("Working"));
      gate.open();
      await pi.waitFor((screen) => !spins(pi) && !/Working|▸/.test(screen) && pi.title === "π - project");

      expect(pi.titles.slice(titles), ending).toEqual(["? π - project", "π - project"]);
      expect(pi.heard("herdr:blocked").slice(holds), ending).toEqual([
        { active: true, label: "Drop the table?" },
        { active: false },
      ]);
      expect(pi.bells, ending).toBe(index + 1);
    }
  });

  test("the spinner returns with the title only if a run is live", async () => {
    const pi = await startPi(line, WITH_PROGRESS);
    await pi.ask(call(DROP));
    pi.press("enter");
    await pi.result();
    expect(pi.output).toContain(`;π - project\x07${SPINNER.on}`);

    pi.model.script(JSON.stringify(call(DROP)));
    pi.send("/answer");
    await pi.waitForPanel();
    const written = pi.output.length;
    pi.press("esc");
    await pi.waitFor((screen) => screen.includes("Declined") && pi.title === "π - project");
    expect(pi.output.slice(written)).not.toContain(SPINNER.on);
  });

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

  test("at zero the user's answers stand, and the rest take the recommended option, the first, or nothing", async () => {
    const pi = await startPi(line);
    await pi.ask({ ...call(DROP, DATABASE, EXTRAS, NAME), timeoutSeconds: 4 });
    pi.press("down", "enter");
    await pi.waitFor(/\[2\/4\] +0:0[1-3]/);
    expect(await pi.result()).toEqual({
      cancelled: false,
      answers: [
        { tab: "Drop", answer: "No" },
        { tab: "Database", answer: "Postgres", timedOut: true },
        { tab: "Extras", answers: ["Dark mode"], timedOut: true },
        { tab: "Name", skipped: true, timedOut: true },
      ],
      guidance: expect.stringContaining("not the user's choice"),
    });
    await pi.waitFor("• Database: 2. Postgres  [timed out]");

    pi.model.script(askUser({ ...call(DATABASE), timeoutSeconds: 0.2, requiresHuman: true }));
    pi.send("Again.");
    expect((await pi.result()).answers).toEqual([{ tab: "Database", skipped: true, timedOut: true }]);
  });

  test("the countdown restarts on a key, and pauses while collapsed, covered or typed in", async () => {
    const pi = await startWithNeighbour(line);
    await pi.ask({ ...call(DROP), timeoutSeconds: 60 });
    await pi.waitFor(/0:5\d/);
    const written = pi.output.length;
    pi.press("x");
    await pi.waitFor(() => pi.output.includes("1:00", written));
    const staysPaused = async () => {
      await pi.waitFor(/paused/);
      await sleep(1100);
      expect(pi.screen()).toMatch(/1:00/);
    };
    pi.type("nwait");
    await staysPaused();
    pi.press("enter");
    await pi.waitFor(/0:5\d/);
    pi.press("ctrl+\\");
    await staysPaused();
    pi.press("ctrl+\\");
    await pi.waitFor(/0:5\d.*▸/s);
    pi.neighbour("overlay");
    await staysPaused();
    pi.press("x");
    await pi.waitFor(/0:5\d/);
  });

  test("a question that arrives collapsed does not time out unseen", async () => {
    const gate = makeGate();
    const pi = await startPi(line, { script: [{ text: [gate], ...askUser({ ...call(DROP), timeoutSeconds: 1 }) }] });
    pi.send("Go.");
    await pi.model.nextRequest();
    pi.type("x");
    await pi.waitFor(/^ ?x$/m);
    gate.open();
    await pi.waitFor(/paused.*to answer/);
    await sleep(1200);
    expect(pi.model.requests).toHaveLength(1);
    pi.press("backspace");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "Yes", timedOut: true }]);
  });

  test("only a person's submit switches the mode, and the result survives a listener that aborts the turn", async () => {
    const pi = await startWithNeighbour(line);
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

  test("a title that is set while a question waits gets the ?, and stays afterwards", async () => {
    const pi = await startWithNeighbour(line);
    await pi.ask(call(DROP));
    pi.neighbour("retitle");
    await pi.waitFor(() => pi.title === "? its own title");
    pi.press("enter");
    await pi.result();
    expect(pi.title).toBe("its own title");
  });
});
