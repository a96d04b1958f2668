import { expect, test } from "vitest";
import { THREE } from "../server/calls.js";
import { makeScratch } from "../support/scratch.js";
import { runCommand } from "./command.js";
import { askFromHosts, yesOrNo } from "./inbox/open-inbox.js";

test("prints one line or entry for each questionnaire of every sidecar, oldest first", async () => {
  const scratch = makeScratch();
  const calls = { api: THREE, ops: yesOrNo("Roll\x1b[2J back?\nNow.", { timeoutSeconds: 90 }) };
  const { api } = await askFromHosts(scratch, calls, { reportsVisibility: true });
  await api.send("select");
  expect(await runCommand(scratch, ["list"])).toMatchObject({
    code: 0,
    stderr: "",
    stdout:
      "1. api (/srv/api): Where do the filters go? [just now, 1/3]\n" +
      "2. ops (/srv/ops): Roll back? Now. [just now, 0/1, 1:30 paused]\n",
  });
  expect(JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout)).toMatchObject([
    { id: api.id, asker: "api", folder: "/srv/api", askedAt: expect.any(Number), questions: 3, answered: 1 },
    { asker: "ops", countdown: { seconds: 90, paused: true } },
  ]);
});

test("prints nothing, or an empty array, when nothing waits", async () => {
  const scratch = makeScratch();
  expect(await runCommand(scratch, ["list"])).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(await runCommand(scratch, ["list", "--json"])).toMatchObject({ code: 0, stdout: "[]\n" });
});
