import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeScratch } from "../support/scratch.js";
import { connectToSocket, startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { INTERVIEW, pick, text } from "./calls.js";
import { journalFiles, journalFolder, waitUntilNothingIsLeft, waitUntilSaved } from "./traces.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const draft = (host, typed) => host.send({ kind: "draft", editor: host.view.editor.id, text: typed });

async function leaveDraft(options, typed, key = "k") {
  const host = await startSidecar(options);
  const asked = host.ask(text(), { key });
  await host.waitForView();
  await draft(host, typed);
  return Object.assign(host, { asked });
}

async function crash(host) {
  host.kill();
  await host.exited;
  return startSidecar({ scratch: host.scratch });
}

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

test("the host reopens what was answered for an asker that gave no name, and no time-out runs", async () => {
  const host = await startSidecar();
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
  ["from a newer version", (json) => json.replace('"version":1', '"version":2'), "a newer version wrote it"],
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

describe("a journal that can't be written", () => {
  async function expectOneWarningAndNoLoss(options, cause) {
    const long = "long ".repeat(2000).trim();
    const host = await leaveDraft(options, long);
    await host.nextNotification("warning");
    await host.send("leave", "decline", "decline");
    expect((await host.asked).details.ending).toBe("declined");
    await host.request("ask/ack", { key: "k" });
    const again = host.ask(undefined, { key: "k", reopen: true });
    expect((await host.send("select")).editor.text).toBe(long);
    await host.save(long);
    expect((await again).result.answers).toEqual([{ tab: "name", custom: long }]);
    expect(host.notifications("warning")).toEqual([{ message: expect.stringMatching(`can't be saved.*${cause}`) }]);
    return host;
  }

  // Root may write anywhere, but nobody can make a folder below a file.
  test("because its path can't be a folder costs one warning, and reopening still works", async () => {
    const scratch = makeScratch();
    const env = { ASK_SIDECAR_STATE_DIR: join(scratch.write("a-file", ""), "state") };
    await expectOneWarningAndNoLoss({ scratch, env }, "ENOTDIR");
  });

  test.skipIf(process.getuid?.() === 0)("because its folder is read-only costs the same", async () => {
    const scratch = makeScratch();
    mkdirSync(journalFolder(scratch));
    chmodSync(journalFolder(scratch), 0o500);
    await expectOneWarningAndNoLoss({ scratch }, "EACCES");
  });

  // Like a full disk, a limit on the size of files fails a write when part of it is done.
  test("because the disk is full costs the same, and leaves no piece of a file", async () => {
    const { scratch } = await expectOneWarningAndNoLoss({ maxFileBlocks: 4 }, "EFBIG");
    expect(journalFiles(scratch, ".tmp")).toEqual([]);
  });

  test("keeps the last version that fitted", async () => {
    const first = await leaveDraft({ maxFileBlocks: 4 }, "short");
    await waitUntilSaved(first.scratch, "short");
    await draft(first, "long ".repeat(2000));
    await first.nextNotification("warning");
    const host = await crash(first);
    host.ask(text(), { key: "k" });
    expect((await host.waitForView()).editor.text).toBe("short");
  });
});

test("only its owner can read the journal, and a call without a key is not in it", async () => {
  const scratch = makeScratch();
  const stateDir = join(scratch.root, "made", "here");
  const host = await startSidecar({ scratch, env: { ASK_SIDECAR_STATE_DIR: stateDir } });
  for (const key of [undefined, "k"]) await Promise.all([host.ask(pick(), { key }), host.send("confirm")]);
  const files = journalFiles({ stateDir });
  const modes = [stateDir, dirname(files[0]), ...files].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);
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
