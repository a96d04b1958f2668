import { describe, expect, test } from "vitest";
import { LINES, startPi } from "../../support/pi.js";
import { AMENDED, storedBy } from "../../support/samples-v1.js";
import { answerRest, expectNothingOffered, lateResultsIn, lateTurn, WHOLE } from "./half-answered.js";

// Each line has its own samples.
describe.each(LINES)("version 1, as $name pi stored it:", (line) => {
  const { lines, entries, indexOf, withJournal } = storedBy(line.name);

  /** Opens the session as it was when `lastType` was its newest entry. */
  function open(lastType) {
    const scratch = withJournal();
    const [, ...rest] = lines.slice(0, lastType ? indexOf(lastType) + 1 : undefined);
    const file = scratch.write(
      "session.jsonl",
      `${JSON.stringify({ ...entries[0], cwd: scratch.cwd })}\n${rest.join("")}`,
    );
    return startPi(line, { scratch, rows: 80, cols: 160, args: ["--session", file] });
  }

  test("the session has its mode, its history, and the questionnaire that was open", async () => {
    const pi = await open();
    expect(await pi.waitForPanel("half a na")).toContain("Ask: auto");
    answerRest(pi);
    const request = await pi.model.nextRequest();
    expect(lateResultsIn(request)).toEqual([AMENDED, WHOLE]);
    await pi.waitFor("half a name");
    pi.send("/ask-user history");
    const history = (await pi.waitFor("newest first")).split("newest first")[1];
    expect(history).toMatch(/half a name.*Which licence\?.*scout.*release(.*PDF export){2}/s);
  });

  test("a reopened questionnaire comes back", async () => {
    const pi = await open("ask-user-opened");
    await pi.waitForPanel("Review your answers");
    pi.press("enter");
    expect(lateResultsIn(await lateTurn(pi))).toEqual([AMENDED]);
  });

  test("an aborted one does not", async () => {
    await expectNothingOffered(await open("ask-user-aborted"));
  });
});
