import { existsSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { INTERVIEW, pick, text } from "../../support/calls.js";
import { journalFiles, journalFolder, waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { remove } from "../../support/remove.js";
import { makeScratch } from "../../support/scratch.js";
import { connectToSocket, serveHere, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { crash, leaveDraft } from "./drafts.js";

const DAY_MS = 24 * 60 * 60 * 1000;

describe("a result", () => {
  test("that was not acknowledged is returned after a crash, with no question shown, until it is", async () => {
    const first = await leaveDraft({}, "");
    await first.save("submitted once");
    const { text: delivered } = await first.asked;
    const second = await crash(first);
    expect((await second.ask(text(), { key: "k" })).text).toBe(delivered);
    expect(second.notifications("view/open")).toEqual([]);
    await second.request("ask/ack", { key: "k" });
    const third = await crash(second);
    third.ask(text(), { key: "k" });
    expect((await third.waitForView()).editor.text).toBe("");
  });

  test("is not given for other questions, another origin, or an asker on the socket with the same key", async () => {
    const host = await leaveDraft({}, "");
    await host.save("private");
    await host.asked;
    const child = await connectToSocket(host.socket);
    child.ask(text(), { key: "k" });
    host.ask(text(), { key: "k", origin: "other" });
    host.ask(text("Something else?"), { key: "k" });
    expect((await host.waitForView(({ waiting }) => waiting === 2)).editor.text).toBe("");
  });
});

test.each([
  ["closes its end", (host) => host.connection.close()],
  ["asks it to shut down", (host) => host.request("shutdown")],
  ["sends SIGHUP", (host) => host.kill("SIGHUP")],
])("when the host %s, the latest draft is saved and nothing stays behind", async (_, end) => {
  const host = await leaveDraft({}, "the last keys");
  await end(host);
  await host.exited;
  await waitUntilNothingIsLeft(host.scratch);
  const next = await startSidecar({ scratch: host.scratch });
  next.ask(undefined, { key: "k" });
  expect((await next.waitForView()).editor.text).toBe("the last keys");
});

test("an open draft is saved again when the state folder is deleted, and so outlasts a crash", async () => {
  const host = await leaveDraft({}, "typed before");
  await waitUntilSaved(host.scratch, "typed before");
  remove(host.scratch.stateDir);
  await waitUntilSaved(host.scratch, "typed before");
  const next = await crash(host);
  next.ask(undefined, { key: "k" });
  expect((await next.waitForView()).editor.text).toBe("typed before");
});

test("the host reopens what was answered for an asker that gave no name, and no time-out runs", async () => {
  const host = await serveHere();
  const asked = (await connectToSocket(host.socket)).ask({ ...INTERVIEW, timeoutSeconds: 600 }, { key: "k" });
  await host.send("select", "decline", "decline");
  const { key, origin, questions } = (await asked).details;
  host.ask({ questions }, { key, origin, reopen: true });
  const view = await host.waitForView();
  expect(view.rows[0].selected).toBe(true);
  expect(view.countdown).toBeUndefined();
});

test.each([
  ["truncated", (json) => json.slice(0, json.length / 2), "it is damaged"],
  ["empty", () => "", "it is damaged"],
  ["garbage", () => "\0\x1b[2J\xff", "it is damaged"],
  ["at odds with itself", (json) => json.replace('"page":0', '"page":7'), "it is damaged"],
  ["from a newer version", (json) => json.replace('"version":3', '"version":4'), "a newer version wrote it"],
])("a file that is %s costs a warning, is set aside, and the question is asked", async (_, damage, cause) => {
  const first = await leaveDraft({}, "precious");
  const path = await waitUntilSaved(first.scratch, "precious");
  const host = await crash(first);
  const damaged = damage(readFileSync(path, "utf8"));
  writeFileSync(path, damaged);
  const asked = host.ask(text(), { key: "k" });
  await host.waitForView();
  await host.save("typed again");
  expect((await asked).result.answers).toEqual([{ tab: "name", custom: "typed again" }]);
  const [aside] = journalFiles(host.scratch, ".unreadable");
  expect(readFileSync(aside, "utf8")).toBe(damaged);
  expect(host.notifications("warning")).toEqual([{ message: expect.stringMatching(`${cause}.*${aside}`) }]);
});

test("only its owner can read the journal, which has a call without a key too", async () => {
  const scratch = makeScratch();
  const stateDir = join(scratch.root, "made", "here");
  const host = await serveHere({ scratch, env: { ASK_SIDECAR_STATE_DIR: stateDir } });
  for (const key of [undefined, "k"]) await Promise.all([host.ask(pick(), { key }), host.send("confirm")]);
  const files = journalFiles({ stateDir });
  const modes = [stateDir, dirname(files[0]), ...files].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600]);
});

test("pruning keeps the newest 500 files of the last 14 days, a live writer's file and strangers' files", async () => {
  const scratch = makeScratch();
  const gone = await startSidecar({ scratch });
  const host = await crash(gone);
  function plant(name, ageMs) {
    const path = scratch.write(join(journalFolder(scratch), name), "{}");
    utimesSync(path, new Date(), new Date(Date.now() - ageMs));
    return path;
  }
  const id = (number) => `${number}`.padStart(32, "0");
  const finish = (sidecar) => Promise.all([sidecar.ask(pick(), { key: `${sidecar.pid}` }), sidecar.send("confirm")]);

  const stale = [
    plant(`${id(1)}.json`, 15 * DAY_MS),
    plant(`${id(2)}.unreadable`, 15 * DAY_MS),
    plant(`${id(3)}.${gone.pid}.tmp`, 0),
  ];
  const kept = [
    plant(`${id(4)}.json`, 13 * DAY_MS),
    plant(`${id(5)}.${process.pid}.tmp`, 0),
    plant("notes.txt", 99 * DAY_MS),
  ];
  await finish(host);
  await until(() => !stale.some(existsSync));
  expect(kept.filter(existsSync)).toEqual(kept);

  const many = Array.from({ length: 520 }, (_, number) => plant(`${id(100 + number)}.json`, (number + 1) * 60_000));
  await finish(await crash(host));
  await until(() => !existsSync(kept[0]));
  expect(journalFiles(scratch)).toHaveLength(500);
  expect(many.filter(existsSync)).toEqual(many.slice(0, 498));
});

test("sidecars that share the folder each find their own drafts", async () => {
  const scratch = makeScratch();
  const keys = ["left", "right"];
  const hosts = await Promise.all(keys.map((key) => leaveDraft({ scratch }, `for ${key}`, key)));
  for (const key of keys) await waitUntilSaved(scratch, `for ${key}`);
  for (const [index, host] of (await Promise.all(hosts.map(crash))).entries()) {
    host.ask(text(), { key: keys[index] });
    expect((await host.waitForView()).editor.text).toBe(`for ${keys[index]}`);
  }
});
