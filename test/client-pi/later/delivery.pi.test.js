import { describe, expect, test } from "vitest";
import { database, pick, picked } from "../../support/calls.js";
import { askUser, makeGate } from "../../support/model.js";
import { LINES, startPi } from "../../support/pi.js";
import { startWithOtherExtension } from "../other-extension.js";
import { lateResultsIn, lateTurn } from "../recovery/half-answered.js";
import { askForLater, endPending, expectDeliveredOnce, later, outlastDelivery, ROW, say, slowTool } from "./pending.js";

const PLAN = { question: "Plan first?", tab: "db", options: [{ label: "Plan", action: { mode: "plan" } }] };

describe.each(LINES)("on $name pi", (line) => {
  test("an answer, and a decline, reach a running turn before its next model call", async () => {
    const pi = await startWithOtherExtension(line);
    const [first, second] = [slowTool(pi, "first"), slowTool(pi, "second")];
    pi.model.script(askUser(later(PLAN), later(pick())), first.step, second.step);
    pi.send("Ask me.");
    await first.started();
    await endPending(pi, "enter");
    first.finish();
    await second.started();
    await endPending(pi, "esc");
    second.finish();
    await pi.waitForIdle();

    expect(pi.model.requests.map((request) => lateResultsIn(request).length)).toEqual([0, 0, 1, 2]);
    expect(pi.model.requests[2].messages.slice(-2).map(({ role }) => role)).toEqual(["tool", "user"]);
    await expectDeliveredOnce(pi, picked("Plan"), expect.objectContaining({ cancelled: true }));
    expect(pi.heard("pi-ask:mode-switch")).toEqual([{ mode: "plan" }]);
  });

  test("the transcript draws a late answer's question as it draws any other", async () => {
    const pi = await startPi(line);
    await askForLater(pi, { ...PLAN, question: "Drop `orders` first?" });
    await endPending(pi, "enter");
    expect(await pi.waitFor("Your answers")).toMatch(/Your answers\s+\? Drop orders first\?/);
  });

  test("a result that waits for the turn is announced, and can be taken back", async () => {
    const pi = await startPi(line);
    const tool = slowTool(pi);
    pi.model.script(askUser(later(database()), later(pick())), tool.step);
    pi.send("Ask me.");
    await tool.started();
    await endPending(pi, "esc");
    await pi.waitFor(/Declined: Which database\?\s+The model gets this before its next step/);
    pi.send("/ask-user reopen");
    await pi.waitForPanel("▸ ○ 2. Postgres");
    pi.press("enter");
    await pi.waitFor("Answered: Which database?");
    tool.finish();
    await pi.waitForIdle();
    expect(pi.model.requests.map(lateResultsIn)).toEqual([[], [], [picked("Postgres")]]);
  });

  test("a result that was taken back is pending again, through more talk, a reload and the same call", async () => {
    const pi = await startPi(line);
    const tool = slowTool(pi);
    await askForLater(pi, database(), tool.step);
    await tool.started();
    await endPending(pi, "enter");
    await pi.waitFor("takes it back");
    pi.send("/ask-user reopen");
    await pi.waitForPanel("▸ ◉ 2. Postgres");
    pi.press("f2");
    tool.finish();
    await pi.model.nextResultText();
    await pi.waitForIdle();
    await say(pi, "Something else.");
    pi.send("/reload");
    await pi.waitFor((screen) => screen.includes("Reloaded") && ROW.test(screen));
    expect(await pi.ask(database())).toContain("◉ 2. Postgres");
    pi.press("up", "enter");
    expect(await pi.result()).toEqual(picked("SQLite"));
    await expectDeliveredOnce(pi);
  });

  test("an answer during the wait for a retry goes with that retry", async () => {
    const pi = await startPi(line, { settings: { retry: { baseDelayMs: 4000, provider: { maxRetries: 0 } } } });
    await askForLater(pi, database(), { status: 500 });
    await pi.waitFor("Retrying");
    await endPending(pi, "enter");
    await lateTurn(pi);
    expect(pi.model.requests.slice(0, 3).map(lateResultsIn)).toEqual([[], [], [picked("Postgres")]]);
  });

  test("an answer during the model's last words starts the next turn", async () => {
    const pi = await startPi(line);
    const gate = makeGate();
    await askForLater(pi, database(), { text: ["Meanwhile ", gate, "I am done."] });
    await endPending(pi, "enter");
    await outlastDelivery();
    expect(pi.model.requests).toHaveLength(2);
    gate.open();
    await lateTurn(pi);
    await expectDeliveredOnce(pi, picked("Postgres"));
  });

  test("an aborted turn neither withdraws a pending question nor drops an answer", async () => {
    const pi = await startPi(line);
    const tool = slowTool(pi);
    pi.model.script(askUser(later(database()), later(pick())), tool.step);
    pi.send("Ask me.");
    await tool.started();
    await endPending(pi, "enter");
    await outlastDelivery();
    pi.press("esc");
    expect(lateResultsIn(await lateTurn(pi))).toEqual([picked("Postgres")]);
    await endPending(pi, "enter");
    await lateTurn(pi, 2);
    await expectDeliveredOnce(pi, picked("Postgres"), {
      cancelled: false,
      answers: [{ tab: "pick", answer: "Alpha" }],
    });
  });

  // Old pi has the message in its queue by then. Esc empties that queue, and an extension's abort does not.
  test.each(["Esc", "an extension"])("%s aborts between two tools of one message", async (who) => {
    const pi = await startWithOtherExtension(line);
    const [first, second] = [slowTool(pi, "first"), slowTool(pi, "second")];
    await askForLater(pi, database(), { calls: [...first.step.calls, ...second.step.calls] });
    await first.started();
    await endPending(pi, "enter");
    pi.send("Then the docs.");
    await pi.waitFor("Steering");
    first.finish();
    await second.started();
    await outlastDelivery();
    if (who === "Esc") pi.press("esc");
    else pi.otherExtension("abort");
    await pi.model.nextRequest((request) => lateResultsIn(request).length > 0);
    await pi.waitForIdle();
    pi.press("ctrl+u");
    pi.send("Anything else?");
    const last = await pi.model.nextRequest(({ prompt }) => prompt.includes("Anything else?"));
    expect(lateResultsIn(last)).toEqual([picked("Postgres")]);
    expect(Math.max(...pi.model.requests.map((request) => lateResultsIn(request).length))).toBe(1);
  });
});
