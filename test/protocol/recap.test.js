import { expect, test } from "vitest";
import { perform } from "../../protocol/answers/gestures.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { recapOf } from "../../protocol/result/recap.ts";
import { pendingResult } from "../../protocol/result/result.ts";
import { begin } from "../../server/questionnaire/begin.ts";
import { detailsOf } from "../../server/questionnaire/details.ts";
import { database, INTERVIEW, text } from "../support/calls.js";

const typed = (page, row, words) => ({ kind: "write", slot: { field: "custom", page, row }, text: words });
const message = (words) => ({ kind: "write", slot: { field: "message", page: 0, row: 0 }, text: words });
const ended = (call, ending, ...steps) => detailsOf(perform(begin(readOrRefuse(call)), ...steps), ending);
const linesOf = (...results) => recapOf(results, "ask_user").split("\n").slice(1);

test("it has what the user gave, newest first, with the message ahead of the answers", () => {
  const lines = linesOf(
    ended(INTERVIEW, "timedOut", typed(1, 0, "Nimbus"), message("Keep it small")),
    ended(database(), "declined"),
    pendingResult(readOrRefuse(text()), {}).details,
  );
  expect(lines).toEqual([
    '{"pending":true,"questions":["What is it called?"]}',
    '{"cancelled":true,"questions":["Which database?"],"answers":[]}',
    '{"message":"Keep it small","timedOut":true,"answers":[{"question":"What is it called?","tab":"name","custom":"Nimbus"}]}',
  ]);
});

test("what no person chose, and a secret, are left out", () => {
  const secret = ended({ question: "Token?", secret: true }, "submitted", typed(0, 0, "hunter2"));
  expect(secret.answers[0].secret).toBe(true);
  expect(recapOf([ended(database(), "auto"), ended(database(), "timedOut"), secret], "ask_user")).toBeUndefined();
});

test("a long text is cut, and the short ones beside it stay whole", () => {
  const [line] = linesOf(ended(text(), "submitted", typed(0, 0, "x".repeat(500_000)), message("Use pnpm")));
  expect(JSON.parse(line)).toMatchObject({
    message: "Use pnpm",
    answers: [{ custom: expect.stringMatching(/^x{9000,}…$/) }],
  });
});

test("it stays within 16,000 characters, and counts the oldest that it leaves out", () => {
  const results = Array.from({ length: 100 }, (_, at) =>
    ended(text(), "submitted", typed(0, 0, `${at} ${"y".repeat(900)}`)),
  );
  const lines = linesOf(...results);
  expect(recapOf(results, "ask_user").length).toBeLessThanOrEqual(16_000);
  expect(lines[0]).toContain('"custom":"99 y');
  expect(lines.at(-1)).toBe(`Left out for length: ${101 - lines.length} older.`);
});

test("the largest call, with every option checked and noted, still gives its message", () => {
  const options = Array.from({ length: 100 }, (_, at) => `Option ${at} with a label of some length`);
  const questions = Array.from({ length: 20 }, (_, at) => ({
    question: `Which of set ${at}?`,
    multiSelect: true,
    options,
  }));
  const steps = questions.map((_, page) => ({ kind: "choose", page, rows: [...options.keys()] }));
  const recap = recapOf([ended({ questions }, "submitted", ...steps, message("All of them"))], "ask_user");
  expect(recap).toContain('{"message":"All of them"');
  expect(recap.length).toBeLessThanOrEqual(16_000);
});
