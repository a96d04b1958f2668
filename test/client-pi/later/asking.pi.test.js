import { describe, expect, test } from "vitest";
import { database, INTERVIEW, pick, picked, text } from "../../support/calls.js";
import { askUser } from "../../support/model.js";
import { LINES, startPi } from "../../support/pi.js";
import { outlastCountdown } from "../../support/waits.js";
import { startWithOtherExtension } from "../other-extension.js";
import { answerHalf, answerRest, lateResultsIn, lateTurn, WHOLE } from "../recovery/half-answered.js";
import {
  askForLater,
  endPending,
  expectDeliveredOnce,
  later,
  openPending,
  outlastDelivery,
  PENDING,
  ROW,
  slowTool,
} from "./pending.js";

describe.each(LINES)("on $name pi", (line) => {
  test("a call that does not wait leaves the editor alone, and its answer starts one turn", async () => {
    const pi = await startWithOtherExtension(line);
    const tool = slowTool(pi);
    await askForLater(pi, database({ timeoutSeconds: 1 }), tool.step);
    await tool.started();
    pi.type("my own draft");
    await outlastCountdown(1);
    expect(await pi.waitFor("my own draft")).toContain("? 1 for later: Which database? · F2/Ctrl+\\ to answer");
    await pi.waitFor("Working");
    tool.finish();
    await pi.waitForIdle();

    expect(await openPending(pi)).not.toMatch(/0:0\d/);
    expect([pi.title, pi.bells, pi.heard("herdr:blocked")]).toEqual(["π - project", 0, []]);
    pi.press("enter");
    const request = await lateTurn(pi);
    expect(request.prompt).toContain("- db: Which database?");
    expect(lateResultsIn(request)).toEqual([picked("Postgres")]);
    expect(pi.model.requests).toHaveLength(4);
    await pi.waitFor("my own draft");
    pi.press("ctrl+u");
    await expectDeliveredOnce(pi, picked("Postgres"));
  });

  test("L and Enter return no tentative answer, and the drafts are there later", async () => {
    const pi = await startWithOtherExtension(line);
    await pi.ask(INTERVIEW);
    await answerHalf(pi);
    pi.press("f4");
    await pi.waitFor("Enter leaves this for later");
    pi.press("enter");
    expect(await pi.result()).toEqual(PENDING);
    expect(JSON.stringify(pi.session())).not.toContain("keep it slim");
    expect(pi.heard("herdr:blocked").map(({ active }) => active)).toEqual([true, false]);

    await openPending(pi, "half a na");
    pi.press("ctrl+\\");
    await openPending(pi, "half a na");
    answerRest(pi);
    await lateTurn(pi);
    await pi.ask(database());
    pi.type("L\r");
    expect(await pi.result()).toEqual(PENDING);
    await endPending(pi, "enter");
    await lateTurn(pi, 2);
    await expectDeliveredOnce(pi, WHOLE, picked("Postgres"));
  });

  test("a message to pi leaves a question for later, but only one that the user collapsed", async () => {
    const pi = await startPi(line);
    await pi.ask(database(), text());
    pi.press("space", "f2");
    await pi.waitFor("to answer");
    pi.send("Do the docs first.");
    const request = await pi.model.nextRequest(({ toolResults }) => toolResults.length > 0);
    expect(request.toolResults.map((result) => JSON.parse(result))).toEqual([PENDING, PENDING]);
    expect(request.prompt).toBe("Do the docs first.");
    await pi.waitForIdle();
    await pi.waitFor(ROW);

    // This one is held back by the typing, so the user has not seen it.
    pi.model.script({ ...askUser(pick()), pauseMs: 300, text: ["One moment."] });
    pi.send("Go on.");
    pi.type("And the tests");
    await pi.waitFor("? Which one?");
    const requests = pi.model.requests.length;
    pi.press("enter");
    await pi.waitForPanel("▸ ○ 1. Alpha");
    expect(pi.model.requests).toHaveLength(requests);
  });

  test("a call that waits goes ahead, and a decline starts no turn", async () => {
    const pi = await startPi(line);
    pi.model.script(askUser(later(database()), later(text()), pick()));
    pi.send("Ask me.");
    await pi.waitForPanel("▸ ○ 1. Alpha");
    pi.press("enter");
    await pi.waitFor("? 2 for later: Which database?");
    await pi.waitForIdle();

    await endPending(pi, "esc");
    await pi.waitFor("? 1 for later: What is it called?");
    await outlastDelivery();
    expect(pi.model.requests).toHaveLength(2);
    pi.send("/ask-user open");
    await pi.waitForPanel("Enter submit");
    pi.type("Nimbus\r");
    await lateTurn(pi, 2);
    await expectDeliveredOnce(pi, expect.objectContaining({ cancelled: true }), {
      cancelled: false,
      answers: [{ tab: "name", custom: "Nimbus" }],
    });
  });
});
