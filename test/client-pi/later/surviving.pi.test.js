import { describe, expect, test } from "vitest";
import { database, INTERVIEW, picked } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { askUser } from "../../support/model.js";
import { LINES, startPi } from "../../support/pi.js";
import { signal } from "../../support/processes.js";
import { startWithOtherExtension } from "../other-extension.js";
import {
  answerHalf,
  answerRest,
  crash,
  lateResultsIn,
  lateTurn,
  toolResultsIn,
  WHOLE,
} from "../recovery/half-answered.js";
import {
  askForLater,
  endPending,
  expectDeliveredOnce,
  later,
  openPending,
  outlastDelivery,
  PENDING,
  ROW,
  say,
  slowTool,
} from "./pending.js";

describe.each(LINES)("on $name pi", (line) => {
  test("drafts outlast more talk, auto mode, /reload, a dead sidecar and kill -9, and are delivered once", async () => {
    const first = await startPi(line);
    await askForLater(first, INTERVIEW);
    await openPending(first);
    await answerHalf(first);
    first.press("f2");
    await first.waitFor(ROW);
    await say(first, "Something else.");
    first.send("/ask-user auto on");
    await first.waitFor("Ask: auto");

    first.send("/reload");
    await first.waitFor("Reloaded");
    await first.waitFor(ROW);
    const pid = await first.sidecarPid();
    signal(pid, "SIGKILL");
    await first.sidecarPid(pid);
    await say(first, "And more.");
    await first.waitFor(ROW);
    await crash(first);

    const second = await first.resume();
    expect(await second.waitFor(ROW)).not.toContain("half a na");
    await openPending(second, "half a na");
    answerRest(second);
    await lateTurn(second);
    second.kill();
    const third = await second.resume();
    await expectDeliveredOnce(third, WHOLE);
    expect(third.model.requests).toHaveLength(6);
  });

  test("an answer that pi still held when it was killed starts a turn after pi -c", async () => {
    const first = await startPi(line);
    const tool = slowTool(first);
    await askForLater(first, database(), tool.step);
    await tool.started();
    await endPending(first, "enter");
    await waitUntilSaved(first.scratch, '"ending":"submitted"');
    first.kill();
    tool.finish();
    const second = await first.resume();
    await lateTurn(second);
    await expectDeliveredOnce(second, picked("Postgres"));
  });

  test("it belongs to its branch and its session", async () => {
    const pi = await startWithOtherExtension(line);
    await say(pi, "Hello.");
    pi.model.script(askUser(later(database())));
    await say(pi, "Ask me.");
    expect(toolResultsIn(await say(pi, "More.")).map((result) => JSON.parse(result))).toEqual([PENDING]);
    await pi.waitFor(ROW);
    const { id: leaf } = pi.session().at(-1);
    const [{ id: session }] = pi.session();

    pi.send("/to-start");
    await pi.waitForGone(ROW);
    expect(lateResultsIn(await say(pi, "On another branch."))).toEqual([]);
    pi.send(`/to-entry ${leaf}`);
    await pi.waitFor(ROW);

    pi.send("/fork");
    await pi.waitFor("Message 4 of 4");
    pi.press("up", "enter");
    await pi.waitFor(/Forked/);
    await outlastDelivery();
    expect(pi.screen()).not.toMatch(ROW);
    pi.press("ctrl+u");
    expect(toolResultsIn(await say(pi, "In the fork."))).toEqual([
      expect.stringContaining("No answer to this will come"),
    ]);
    expect(pi.session()[0].id).not.toBe(session);
    expect(pi.model.requests.flatMap(lateResultsIn)).toEqual([]);
  });
});
