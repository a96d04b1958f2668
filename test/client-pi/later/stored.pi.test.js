// The sample came from a real run, and never changes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { picked } from "../../support/calls.js";
import { copyJournal } from "../../support/journal.js";
import { LINES, startPi } from "../../support/pi.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { answerRest, lateResultsIn, WHOLE } from "../recovery/half-answered.js";
import { openPending, ROW } from "./pending.js";

const SAMPLE = join(ROOT, "test/fixtures/pending-v1");

describe.each(LINES)("on $name pi", (line) => {
  test("a stored session has its chat, its late answer, and its pending questions with their drafts", async () => {
    const scratch = makeScratch();
    copyJournal(join(SAMPLE, "journal"), scratch);
    const stored = readFileSync(join(SAMPLE, "session.jsonl"), "utf8").replace("/project", scratch.cwd);
    const pi = await startPi(line, { scratch, cols: 160, args: ["--session", scratch.write("session.jsonl", stored)] });
    await pi.waitFor(ROW);
    pi.send("/ask-user history");
    const history = (await pi.waitFor("newest first")).split("newest first")[1];
    expect(history.match(/\[\w+\]/g)).toEqual(["[pending]", "[user]", "[chat]"]);
    pi.press("esc");
    await pi.waitForGone("newest first");

    await openPending(pi, "half a na");
    answerRest(pi);
    const request = await pi.model.nextRequest();
    expect(lateResultsIn(request)).toEqual([picked("Postgres"), WHOLE]);
  });
});
