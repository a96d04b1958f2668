import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { resultOf } from "../../../protocol/result/result.ts";
import { summarise } from "../../../protocol/result/summary.ts";
import { isDetails } from "../../../protocol/validators.generated.js";
import { AMENDED, STACK, sample, storedBy } from "../../support/samples-v1.js";
import { connectToSocket, serveHere } from "../../support/sidecar.js";

test("version 1 of details gives the model's result and the transcript", () => {
  const details = JSON.parse(readFileSync(sample("details.json"), "utf8"));
  expect(isDetails(details)).toBe(true);
  expect(JSON.parse(resultOf(details).text)).toEqual(STACK);
  const lines = summarise(details, "everything").map(({ text }) => text);
  for (const part of ["It holds the issues.", "One file", "| 1 |", "no server to run", "for now", "later"]) {
    expect(lines.join("\n")).toContain(part);
  }
});

describe.each([{ name: "new" }, { name: "old" }])("version 1, as $name pi stored it:", ({ name }) => {
  const { entries, indexOf, withJournal } = storedBy(name);

  test("the journal gives back a submitted questionnaire and a subagent's result", async () => {
    const host = await serveHere({ scratch: withJournal() });
    const { key } = entries[indexOf("ask-user-opened")].data;
    const [{ result }] = await Promise.all([host.ask(undefined, { key, reopen: true }), host.send("confirm")]);
    expect(result).toEqual(AMENDED);
    const child = await connectToSocket(host.socket);
    const undelivered = await child.ask(undefined, { key: "scout-1", origin: { name: "scout", cwd: "/project" } });
    expect(undelivered.result.answers).toEqual([{ tab: "name", custom: "release" }]);
    expect(host.notifications("warning")).toEqual([]);
  });
});
