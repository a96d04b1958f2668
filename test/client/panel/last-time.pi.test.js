import { expect, test } from "vitest";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, startPi, startRpcPi } from "../../support/pi.js";

const WHERE = { questions: [{ tab: "Target", question: "Deploy where?", options: ["Staging", "Production"] }] };

test.each(DEFAULT_LINES)("$name pi says what was chosen last time, and never tells its model", async (line) => {
  const first = await startPi(line);
  expect(await first.ask(WHERE)).not.toContain("Last time");
  first.type("the canary fleet\r");
  await first.result();

  const { scratch } = first;
  const pi = await startPi(line, { scratch });
  expect(await pi.ask(WHERE)).toMatch(/Last time, just now: .?the canary fleet.?\n+ ▸ ○ 1\. Staging/);
  pi.model.script({ text: "It is the safe one." });
  pi.type("?\r");
  await pi.waitFor("It is the safe one.");
  pi.press("enter");
  expect((await pi.result()).answers).toEqual([{ tab: "Target", answer: "Staging" }]);
  expect(JSON.stringify([pi.model.requests, pi.session()])).not.toMatch(/canary|last ?time/i);

  const rpc = await startRpcPi(line, { scratch, script: [askUser(WHERE)] });
  rpc.send("Ask me.");
  expect((await rpc.nextDialog()).title).toMatch(/^Deploy where\?\n\nLast time, just now: Staging$/);
});
