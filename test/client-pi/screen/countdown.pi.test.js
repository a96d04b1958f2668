import { describe, expect, test } from "vitest";
import { PAUSE } from "../../support/hands.js";
import { askUser, makeGate } from "../../support/model.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { outlastCountdown } from "../../support/waits.js";
import { call, DATABASE, DROP, EXTRAS, NAME } from "../calls.js";
import { startWithOtherExtension } from "../other-extension.js";
import { COLLAPSED } from "./arrival.js";

const TIMED = { ...call(DATABASE), timeoutSeconds: 1 };

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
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
    const pi = await startWithOtherExtension(line);
    await pi.ask({ ...call(DROP), timeoutSeconds: 60 });
    await pi.waitFor(/0:5\d/);
    const written = pi.output.length;
    pi.press("down");
    await pi.waitFor(() => pi.output.includes("1:00", written));
    const staysPaused = async () => {
      await pi.waitFor(/paused/);
      await outlastCountdown(1);
      expect(pi.screen()).toMatch(/1:00/);
    };
    pi.type(`a${PAUSE}wait`);
    await staysPaused();
    pi.press("enter");
    await pi.waitFor(/0:5\d/);
    pi.press("ctrl+\\");
    await staysPaused();
    pi.press("ctrl+\\");
    await pi.waitFor(/0:5\d.*▸/s);
    pi.otherExtension("overlay");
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
    await outlastCountdown(1);
    expect(pi.model.requests).toHaveLength(1);
    pi.press("backspace");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "Yes", timedOut: true }]);
  });

  test("j j Ctrl+\\ in one burst hides the panel, and its countdown waits", async () => {
    const pi = await startPi(line);
    await pi.ask({ ...TIMED, timeoutSeconds: 2 });
    pi.press("j", "j", "ctrl+\\");
    await outlastCountdown(2);
    expect(pi.screen()).toContain(`0:02 paused · ${COLLAPSED}`);
  });

  test("a countdown runs again after its sidecar is replaced", async () => {
    const pi = await startPi(line);
    await pi.ask({ ...TIMED, timeoutSeconds: 3 });
    process.kill(await pi.sidecarPid(), "SIGKILL");
    expect((await pi.result()).answers).toEqual([{ tab: "Database", answer: "Postgres", timedOut: true }]);
  });
});
