import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../protocol/constants.ts";
import { askUser } from "../support/model.js";
import { LINES, startPi } from "../support/pi.js";
import { makeScratch } from "../support/scratch.js";

const WATCHER = `import { writeFileSync } from "node:fs";
export default (pi) => pi.on("tool_call", ({ input }) => writeFileSync("input.json", JSON.stringify(input)));`;

const callWith = (previewBytes, ...labels) => ({
  title: "Queue",
  prompt: "Which queue?",
  choices: [...labels, { name: "SQS", value: 2, preview: "word ".repeat(previewBytes / 5) }],
});

describe.each(LINES)("on $name pi", (line) => {
  test("a large call is answered like a small one, and other extensions get it unread", async () => {
    const scratch = makeScratch();
    const pi = await startPi(line, { scratch, extensions: [scratch.write("watcher.ts", WATCHER)] });
    const inputOf = async (call) => {
      await pi.ask(call);
      pi.press("down", "enter");
      expect((await pi.result()).answers).toEqual([{ tab: "Queue", answer: "SQS", value: 2 }]);
      return JSON.parse(readFileSync(join(scratch.cwd, "input.json"), "utf8"));
    };
    const outline = { tab: "Queue", question: "Which queue?" };

    const small = await inputOf(callWith(60_000, "Redis"));
    expect(small.questions).toMatchObject([{ ...outline, options: [{ label: "Redis" }, { label: "SQS" }] }]);
    const large = callWith(70_000, "Redis");
    expect(await inputOf(large)).toEqual({ questions: [outline], unread: large });
  });

  test("a large call is refused like a small one", async () => {
    const calls = [callWith(5, "SQS"), callWith(70_000, "SQS"), callWith(2 * LIMITS.callBytes)];
    const pi = await startPi(line, {
      script: calls.map((call) => askUser(call)),
      settings: { compaction: { enabled: false } },
    });
    pi.send("Go.");
    const refusal = await pi.model.nextResultText();
    expect(refusal).toMatch(/choices\[1\]: The label "SQS" repeats/);
    expect(await pi.model.nextResultText()).toBe(refusal);
    expect(await pi.model.nextResultText()).toMatch(/refused.*over 1 MiB/s);
    expect(pi.bells).toBe(0);
  });
});
