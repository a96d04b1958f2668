import { describe, expect, test } from "vitest";
import { INTERVIEW, text } from "../../support/calls.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { answerAcrossCrash, crash, lateResultsIn, lateTurn, toolResultsIn, WHOLE } from "./half-answered.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  const withOneId = (...calls) => ({ calls: calls.map((args) => ({ name: "ask_user", args, id: "call_same" })) });

  test("two calls of one message come back in order, outlast a second crash, and start one turn", async () => {
    const first = await startPi(line);
    await first.ask(text("First name?"), text("Last name?"));
    first.type("Ad");
    await crash(first, '"Ad"');
    const second = await first.resume();
    await second.waitForPanel("Enter ");
    second.type("a\r");
    await second.waitFor((screen) => /─\n+ Last name\?/.test(screen));
    await second.waitForPanel("Last name?");
    second.type("Lovel");
    await crash(second, "Lovel");

    const pi = await second.resume();
    await pi.waitForPanel("Lovel");
    pi.type("ace\r");
    const results = lateResultsIn(await lateTurn(pi, 2));
    expect(results.map(({ answers }) => answers[0].custom)).toEqual(["Ada", "Lovelace"]);
    expect(pi.model.requests).toHaveLength(2);
  });

  test("of two calls with one id, the second comes back after the first was refused", async () => {
    const dying = await startPi(line, { script: [withOneId({ questions: [] }, INTERVIEW)] });
    dying.send("Ask me.");
    await dying.waitForPanel();
    expect(await answerAcrossCrash(dying)).toEqual([WHOLE]);
  });
});

// A call's key names its entry, which old pi stores in time only because of our `tool_call` handler.
describe.each(LINES)("on $name pi", (line) => {
  const withOneId = (...calls) => ({ calls: calls.map((args) => ({ name: "ask_user", args, id: "call_same" })) });

  test("of two calls with one id, the second comes back, and the first keeps its own answer", async () => {
    const dying = await startPi(line, { script: [withOneId(text("First name?"), text("Last name?"))] });
    dying.send("Ask me.");
    await dying.waitForPanel("First name?");
    dying.type("Ada\r");
    await dying.waitFor((screen) => /─\n+ Last name\?/.test(screen));
    await dying.waitForPanel("Last name?");
    dying.type("Lovel");
    await crash(dying, "Lovel");

    const pi = await dying.resume();
    await pi.waitForPanel("Lovel");
    pi.type("ace\r");
    const request = await lateTurn(pi);
    expect(lateResultsIn(request)).toMatchObject([{ answers: [{ custom: "Lovelace" }] }]);
    expect(toolResultsIn(request).map((result) => JSON.parse(result))).toMatchObject([
      { answers: [{ custom: "Ada" }] },
      { interrupted: true },
    ]);
  });
});
