import { describe, expect, test } from "vitest";
import { askUser, makeGate } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { signal } from "../../support/processes.js";
import { call, DROP } from "../calls.js";
import { startWithOtherExtension } from "../other-extension.js";

const WITH_PROGRESS = { settings: { terminal: { showTerminalProgress: true } } };
const SPINNER = { on: "\x1b]9;4;3", off: "\x1b]9;4;0" };
const spins = ({ output }) => output.lastIndexOf(SPINNER.on) > output.lastIndexOf(SPINNER.off);
const lastResult = (pi) => pi.session().findLast(({ message }) => message?.role === "toolResult")?.message;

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
  { ending: "interrupted", end: (pi) => pi.otherExtension("abort") },
  { ending: undefined, end: killSidecarForGood },
];

// The setting for the spinner is read in another way on each line.
describe.each(LINES)("on $name pi", (line) => {
  test("submit, decline, redirect, time-out, abort and error each release title, spinner and hold once", async () => {
    const pi = await startWithOtherExtension(line, WITH_PROGRESS);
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
    await pi.waitFor("Done.");
    expect(pi.output).toContain(`;π - project\x07${SPINNER.on}`);

    pi.model.script(JSON.stringify(call(DROP)));
    pi.send("/answer");
    await pi.waitForPanel();
    const written = pi.output.length;
    pi.press("esc");
    await pi.waitFor((screen) => screen.includes("Declined") && pi.title === "π - project");
    expect(pi.output.slice(written)).not.toContain(SPINNER.on);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("a title that is set while a question waits gets the ?, and stays afterwards", async () => {
    const pi = await startWithOtherExtension(line);
    await pi.ask(call(DROP));
    pi.otherExtension("retitle");
    await pi.waitFor(() => pi.title === "? its own title");
    pi.press("enter");
    await pi.result();
    await pi.waitFor("Done.");
    expect(pi.title).toBe("its own title");
  });
});
