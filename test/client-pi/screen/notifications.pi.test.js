import { describe, expect, test } from "vitest";
import { desktopNotices, GHOSTTY } from "../../support/desktop-notices.js";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, startPi, startRpcPi } from "../../support/pi.js";
import { outlastWaitForPush, SOON, scratchWith, startPushServer } from "../../support/pushes.js";
import { call, DROP } from "../calls.js";

const OURS = /^777;/;

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("a call is told at once and pushed later, and neither is repeated by pi -c or for /answer", async () => {
    const pushes = await startPushServer();
    const pi = await startPi(line, { scratch: scratchWith({ ...SOON, ntfy: pushes.ntfy }), env: GHOSTTY });
    const notices = desktopNotices(pi);
    await pi.ask(call(DROP));
    expect(await notices.next((notice) => OURS.test(notice))).toBe(
      "777;notify;pi “Ask me.” (project) asks;Drop the table?",
    );
    expect((await pushes.next()).message).toBe("Drop the table?");
    pi.kill();

    const resumed = await pi.resume();
    await resumed.waitForPanel();
    await outlastWaitForPush();
    resumed.press("enter");
    await resumed.waitFor("Done.");
    resumed.model.script(JSON.stringify(call(DROP)));
    resumed.send("/answer");
    await resumed.waitForPanel();
    await outlastWaitForPush();
    expect(resumed.output).not.toContain("]777;");
    expect(pushes.waiting).toEqual([]);
  });

  test("a question asked with wait: false is told once, whether pi reloads or the person opens it", async () => {
    const pi = await startPi(line, { env: GHOSTTY, script: [askUser({ ...call(DROP), wait: false })] });
    const notices = desktopNotices(pi);
    pi.send("Ask me.");
    await notices.next((notice) => OURS.test(notice));
    await pi.result();
    pi.send("/reload");
    await pi.waitFor((screen) => screen.includes("Reloaded") && screen.includes("for later"));
    pi.send("/ask-user open");
    await pi.waitForPanel();
    expect(notices.all.filter((notice) => OURS.test(notice))).toHaveLength(1);
  });

  test("in RPC mode a call is pushed, and no sequence is written", async () => {
    const pushes = await startPushServer();
    const scratch = scratchWith({ ...SOON, ntfy: pushes.ntfy });
    const pi = await startRpcPi(line, { scratch, env: GHOSTTY, script: [askUser(call(DROP))] });
    pi.send("Ask me.");
    await pushes.next();
    expect(pi.stdout() + pi.stderr()).not.toContain("]777;");
  });
});
