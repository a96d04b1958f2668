import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DEFAULT_LINES, startPi } from "../support/pi.js";
import { call, DROP } from "./calls.js";

const RAW_JSON = /[{[]"|":/;

/** Adds messages to the session of a pi that has ended, as another extension or an older release would have. */
function appendToSession(pi, messages) {
  const folder = join(pi.scratch.agentDir, "sessions");
  const file = readdirSync(folder, { recursive: true }).find((name) => name.endsWith(".jsonl"));
  const last = pi.session().findLast(({ message }) => message?.role === "assistant");
  let parentId = pi.session().at(-1).id;
  for (const [index, message] of messages.entries()) {
    const whole = message.role === "assistant" ? { ...last.message, ...message } : { timestamp: 1, ...message };
    const entry = { ...last, id: `added${index}`, parentId, message: whole };
    appendFileSync(join(folder, file), `${JSON.stringify(entry)}\n`);
    parentId = entry.id;
  }
}

const exchange = (id, args, text, details) => [
  { role: "assistant", stopReason: "toolUse", content: [{ type: "toolCall", id, name: "ask_user", arguments: args }] },
  { role: "toolResult", toolCallId: id, toolName: "ask_user", content: [{ type: "text", text }], details },
];

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("Resume a session that holds a malformed call, or another extension's details: it draws", async () => {
    const first = await startPi(line, { rows: 90 });
    first.send("Hello.");
    await first.waitFor("Done.");
    await first.waitForIdle();
    first.press("ctrl+d");
    await first.exited;
    const foreign = { answers: [{ question: "Which?", answer: "Tea" }], cancelled: false };
    appendToSession(first, [
      ...exchange("a", { questions: 7 }, "The call was refused.", {}),
      ...exchange("b", { questions: [null, { options: "x" }] }, JSON.stringify(foreign), foreign),
      ...exchange("c", call(DROP), "Half a record", { version: 1, ending: "submitted", questions: [], answers: [7] }),
      ...exchange("d", call(DROP), "A later release", { version: 2, answers: "?" }),
      ...exchange("e", call(DROP), "No details", null),
      { role: "assistant", content: [{ type: "text", text: "The end." }] },
    ]);

    const pi = await first.resume();
    const screen = await pi.waitFor("The end.");
    for (const text of ["The call was refused.", "answer: Tea", "Half a record", "A later release", "No details"])
      expect(screen).toContain(text);
    pi.press("ctrl+o");
    pi.send("/ask-user history");
    expect(await pi.waitFor("Nothing has been asked on this branch yet.")).not.toMatch(RAW_JSON);
  });
});
