import { describe, expect, test } from "vitest";
import { database, INTERVIEW, picked } from "../../support/calls.js";
import { askUser, makeGate } from "../../support/model.js";
import { LINES, startPi } from "../../support/pi.js";
import { startWithOtherExtension } from "../other-extension.js";
import { answerHalf, answerRest, crash, lateTurn, WHOLE } from "../recovery/half-answered.js";
import { askForLater, endPending, expectDeliveredOnce, openPending, PENDING, ROW } from "./pending.js";

describe.each(LINES)("on $name pi", (line) => {
  test("the same questions join the pending ones, and a call that waits gets the only result", async () => {
    const pi = await startWithOtherExtension(line);
    await askForLater(pi, INTERVIEW);
    await openPending(pi);
    await answerHalf(pi);
    pi.press("f2");
    await pi.waitFor(ROW);
    await askForLater(pi, INTERVIEW);
    expect(pi.screen()).toContain("? 1 for later");

    pi.model.script(askUser(INTERVIEW));
    pi.send("Ask and wait.");
    await pi.waitForPanel("half a na");
    expect(pi.heard("herdr:blocked")).toMatchObject([{ active: true }]);
    answerRest(pi);
    expect(await pi.result()).toEqual(WHOLE);
    await expectDeliveredOnce(pi);
    pi.kill();
    await expectDeliveredOnce(await pi.resume());
  });

  test("when the call that joined is aborted, left for later or killed, the questions are pending again", async () => {
    const pi = await startWithOtherExtension(line);
    await askForLater(pi, INTERVIEW);
    await pi.ask(INTERVIEW);
    pi.type("L\r");
    expect(await pi.result()).toEqual(PENDING);
    await pi.ask(INTERVIEW);
    pi.otherExtension("abort");
    await pi.waitFor((screen) => ROW.test(screen) && !screen.includes("Working"));
    await pi.ask(INTERVIEW);
    await answerHalf(pi);
    await crash(pi);

    const resumed = await pi.resume();
    expect(await resumed.waitFor(ROW)).toContain("? 1 for later");
    await openPending(resumed, "half a na");
    answerRest(resumed);
    await lateTurn(resumed);
    await expectDeliveredOnce(resumed, WHOLE);
  });

  test("a call for what has just been answered returns that answer", async () => {
    const pi = await startPi(line);
    const gate = makeGate();
    await askForLater(pi, database(), { text: ["Now I need it. ", gate], ...askUser(database()) });
    await endPending(pi, "enter");
    gate.open();
    expect(await pi.result()).toEqual(picked("Postgres"));
    await expectDeliveredOnce(pi);
  });

  test("a chat says what about, and the same call then comes back with its answers", async () => {
    const pi = await startPi(line);
    const call = { questions: [...INTERVIEW.questions.slice(0, 1), ...database().questions] };
    await pi.ask(call);
    pi.press("down", "enter", "down", "down", "space");
    await pi.waitFor("What do you want to talk over?");
    pi.type("Why not MySQL?\r");
    const layout = { tab: "layout", answer: "Top bar" };
    expect(await pi.result()).toMatchObject({
      chatRedirect: true,
      about: "db",
      message: "Why not MySQL?",
      answers: [layout],
    });
    await pi.waitFor("Would rather chat about db");

    expect(await pi.ask(call)).toContain("▸ ○ 2. Postgres");
    pi.press("enter");
    await pi.waitForPanel("Review your answers");
    pi.press("enter");
    expect(await pi.result()).toEqual({ cancelled: false, answers: [layout, { tab: "db", answer: "Postgres" }] });
    expect(await pi.ask(call)).toContain("▸ ○ 1. Sidebar");
  });
});
