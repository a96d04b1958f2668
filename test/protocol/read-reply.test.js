import { expect, test } from "vitest";
import { readCall } from "../../protocol/call/read-call.ts";
import { readReply } from "../../protocol/call/read-reply.ts";

const call = { questions: [{ question: 'Use "}" or ```?', options: [{ label: "a", preview: "```js\n[{\n```" }] }] };
const json = JSON.stringify(call, null, 2);

test.each([
  ["bare JSON", json],
  ["fenced JSON", `\`\`\`json\n${json}\n\`\`\``],
  ["prose around it", `Here [1] is {the} call, "as asked":\n${json}\nPick from ["a"] or {"b": 1}.`],
  ["the format quoted first", `<think>It wants {"questions": []} if none.</think>${json}`],
  ["a bare array", `Found one: ${JSON.stringify(call.questions)}`],
  ["one bare question", `\`\`\`\n${JSON.stringify(call.questions[0])}\n\`\`\``],
])("a reply may be %s", (_, reply) => {
  expect(readReply(reply)).toEqual(readCall(call));
  expect(readReply(reply).kind).toBe("call");
});

test.each(['{"questions": []}', 'None.\n```json\n{"questions":[]}\n```', "[]", '{"questions":null}'])(
  "%j says that there is no question",
  (reply) => expect(readReply(reply)).toEqual({ kind: "none" }),
);

test.each([
  ["an empty reply", " \n", /is empty/],
  ["prose alone", "- [ ] I can't do that.", /holds no JSON/],
  ["JSON cut short after one whole question", '{"questions":[{"question":"One?"},{"question":"Tw', /cut-off JSON/],
  ["JSON about something else", '{"error":"overloaded"}', /nothing to ask/],
  ["a faulty call", '{"questions":[{"question":"One?","options":["Other"]}]}', /built in/],
])("%s is refused", (_, reply, message) => {
  expect(readReply(reply)).toEqual({
    kind: "refused",
    firstCause: expect.any(String),
    problems: [{ path: expect.any(String), message: expect.stringMatching(message) }],
  });
});

test("a refusal gives its first cause whole, without the fix that is meant for the model", () => {
  const { firstCause } = readReply('{"questions":[{"question":"Who?","options":["Dr. No","Dr. No"]}]}');
  expect(firstCause).toBe('The label "Dr. No" repeats that of option 0.');
});
