import { expect, test } from "vitest";
import { THREE } from "../server/calls.js";
import { askForLater } from "../server/later/pending.js";
import { makeScratch } from "../support/scratch.js";
import { serveHere } from "../support/sidecar.js";
import { runCommand } from "./command.js";
import { askFromHosts, yesOrNo } from "./inbox/open-inbox.js";

test("prints one line or entry for each questionnaire of every sidecar, oldest first", async () => {
  const scratch = makeScratch({ asInstalled: true });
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

test("marks a pending questionnaire, which has no countdown and comes after a newer one that waits", async () => {
  const host = await serveHere({ listsPending: true });
  await askForLater(host, yesOrNo("Rename it?", { timeoutSeconds: 90 }), { shownAs: { name: "api", cwd: "/srv/api" } });
  await askFromHosts(host.scratch, { ops: yesOrNo("Roll back?") });
  expect((await runCommand(host.scratch, ["list"])).stdout).toBe(
    "1. ops (/srv/ops): Roll back? [just now, 0/1]\n2. api (/srv/api): Rename it? [just now, 0/1, for later]\n",
  );
  const items = JSON.parse((await runCommand(host.scratch, ["list", "--json"])).stdout);
  expect(items.map(({ pending }) => pending)).toEqual([undefined, true]);
});

test("prints nothing, or an empty array, when nothing waits", async () => {
  const scratch = makeScratch();
  expect(await runCommand(scratch, ["list"])).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(await runCommand(scratch, ["list", "--json"])).toMatchObject({ code: 0, stdout: "[]\n" });
});
