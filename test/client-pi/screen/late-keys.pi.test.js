// Keys for a question that has gone reach no other asker, and not pi's model.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { journalFiles } from "../../support/journal.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { DROP } from "../../support/typist.js";
import { READING_MS } from "../../support/waits.js";
import { startScript } from "../subagents/children.js";
import { expectNo, SCREENS } from "./unseen-keys.js";

const TOKEN = "ghp_fetched-too-late";

async function withdrawFirstOfTwo(pi, [first, isOpen], second) {
  const leaving = await startScript(pi, first, "A");
  await pi.waitForPanel(isOpen);
  const staying = await startScript(pi, second, "B");
  await pi.waitFor(() => journalFiles(pi.scratch).length === 2);
  leaving.kill();
  await pi.waitFor("to answer");
  return staying;
}

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  describe.each(SCREENS)("in $name", ({ askUser, dropIsOpen }) => {
    test("an Enter that comes late for one script's question does nothing to the next", async () => {
      const pi = await startPi(line, { askUser });
      const second = await withdrawFirstOfTwo(pi, [{ question: "Go on?", options: ["Go", "Stop"] }, "2. Stop"], DROP);
      await sleep(2000);
      pi.press("enter");
      await expectNo(pi, second, dropIsOpen);
    });

    test("a secret that is pasted after its question has gone reaches nobody", async () => {
      const pi = await startPi(line, { askUser });
      const second = await withdrawFirstOfTwo(pi, [{ question: "Token?", secret: true }, "Token?"], {
        question: "Name?",
      });
      await sleep(5000);
      pi.paste(TOKEN);
      pi.press("enter");
      await sleep(READING_MS);
      pi.press("f2");
      await pi.waitForGone(/to answer/);
      pi.type("Finder\r");
      expect((await second.result()).answers).toEqual([{ tab: "Q1", custom: "Finder" }]);
      const stored = journalFiles(pi.scratch).map((path) => readFileSync(path, "utf8"));
      expect([pi.output, JSON.stringify(pi.session()), ...stored].filter((text) => text.includes(TOKEN))).toEqual([]);
      expect(pi.model.requests).toEqual([]);
    });
  });
});
