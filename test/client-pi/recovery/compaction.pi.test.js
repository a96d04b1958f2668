import { describe, expect, test } from "vitest";
import { database, pick, text } from "../../support/calls.js";
import { makeGate } from "../../support/model.js";
import { LINES, startPi } from "../../support/pi.js";
import { askForLater, endPending, expectDeliveredOnce, outlastDelivery, say } from "../later/pending.js";
import { lateResultsIn, lateTurn } from "./half-answered.js";

const LONG = `It starts here. ${"word ".repeat(600)}It ends here.`;
const isSummaryCall = ({ tools }) => tools.length === 0;
const occurrences = ({ messages }, part) => JSON.stringify(messages).split(part).length - 1;

describe.each(LINES)("on $name pi", (line) => {
  test("after each compaction and a restart, the model has once what the user chose and typed", async () => {
    const pi = await startPi(line, { settings: { compaction: { keepRecentTokens: 1 } } });
    const gate = makeGate();
    pi.model.when(isSummaryCall, { text: [gate, "They talked."] });
    await pi.ask({ questions: [...text().questions, ...database().questions] });
    pi.paste(LONG);
    pi.press("enter");
    await pi.waitForPanel("2. Postgres");
    pi.press("m", "pause");
    pi.type("Never touch the old table\r");
    await pi.waitForPanel("2. Postgres");
    pi.press("enter");
    await pi.waitForPanel("Review your answers");
    pi.press("enter");
    await pi.result();
    await askForLater(pi, pick());
    await say(pi, "Some more.");

    pi.send("/compact");
    await pi.model.nextRequest(isSummaryCall);
    await endPending(pi, "enter");
    await outlastDelivery();
    expect(pi.model.requests.flatMap(lateResultsIn)).toEqual([]);
    gate.open();
    const first = await lateTurn(pi);
    const parts = ["They talked.", LONG, "Never touch the old table", "Which database?", "Postgres", "Alpha"];
    expect(parts.map((part) => occurrences(first, part) > 0)).toEqual(parts.map(() => true));
    expect(parts.slice(1).map((part) => occurrences(first, part))).toEqual([1, 1, 1, 1, 1]);
    await expectDeliveredOnce(pi, { cancelled: false, answers: [{ tab: "pick", answer: "Alpha" }] });

    pi.send("/compact");
    await pi.waitFor(() => pi.session().filter(({ type }) => type === "compaction").length === 2);
    pi.kill();
    const second = await say(await pi.resume(), "What did I say?");
    expect(lateResultsIn(second)).toEqual([]);
    expect(parts.slice(1).map((part) => occurrences(second, part))).toEqual([1, 1, 1, 1, 1]);
  });
});
