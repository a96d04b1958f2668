// Every release must open these samples. They came from real runs: add new ones beside them, and change none.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resultOf } from "../../protocol/result/result.ts";
import { summarise } from "../../protocol/result/summary.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { LINES, startPi } from "../support/pi.js";
import { makeScratch, ROOT } from "../support/scratch.js";
import { connectToSocket, startSidecar } from "../support/sidecar.js";
import { answerRest, expectNothingOffered, lateResultsIn, lateTurn, WHOLE } from "./interview.js";
import { journalFolder } from "./traces.js";

const sample = (...path) => join(ROOT, "test/fixtures/v1", ...path);

const STACK = {
  cancelled: false,
  answers: [
    { tab: "db", id: "db", answer: "SQLite", value: "sqlite", notes: { SQLite: "for now" } },
    { tab: "extras", answers: ["Dark mode"], custom: "PDF export", customNote: "later" },
    { tab: "more", skipped: true },
  ],
  message: "keep it small",
};
const AMENDED = { ...STACK, message: "keep it small, please" };

test("version 1 of details gives the model's result and the transcript", () => {
  const details = JSON.parse(readFileSync(sample("details.json"), "utf8"));
  expect(isDetails(details)).toBe(true);
  expect(JSON.parse(resultOf(details).text)).toEqual(STACK);
  const lines = summarise(details, "everything").map(({ text }) => text);
  for (const part of ["It holds the issues.", "One file", "| 1 |", "no server to run", "for now", "later"]) {
    expect(lines.join("\n")).toContain(part);
  }
});

describe.each(LINES)("version 1, as $name pi stored it:", (line) => {
  const lines = readFileSync(sample(`${line.name}-pi`, "session.jsonl"), "utf8").split(/(?<=\n)/);
  const entries = lines.map((entry) => JSON.parse(entry));
  const indexOf = (type) => entries.findIndex(({ customType }) => customType === type);

  function withJournal() {
    const scratch = makeScratch();
    cpSync(sample(`${line.name}-pi`, "journal"), journalFolder(scratch), { recursive: true });
    return scratch;
  }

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

  test("the journal gives back a submitted questionnaire and a subagent's result", async () => {
    const host = await startSidecar({ scratch: withJournal() });
    const { key } = entries[indexOf("ask-user-opened")].data;
    const [{ result }] = await Promise.all([host.ask(undefined, { key, reopen: true }), host.send("confirm")]);
    expect(result).toEqual(AMENDED);
    const child = await connectToSocket(host.socket);
    const undelivered = await child.ask(undefined, { key: "scout-1", origin: { name: "scout", cwd: "/project" } });
    expect(undelivered.result.answers).toEqual([{ tab: "name", custom: "release" }]);
    expect(host.notifications("warning")).toEqual([]);
  });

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
