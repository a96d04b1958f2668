import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { copyJournal, waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { remove } from "../../support/remove.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import {
  announcements,
  attachScreen,
  connectToSocket,
  screenSocketOf,
  serveHere,
  startSidecar,
} from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { LAYOUT, NAME, THREE } from "../calls.js";

const SAMPLES = join(ROOT, "test/fixtures/screens-v1");

describe("another screen", () => {
  test("that dies declines nothing, and its draft stays", async () => {
    const host = await serveHere();
    const asked = host.ask({ questions: [LAYOUT] });
    const phone = await attachScreen(host);
    await phone.open();
    await phone.send("message");
    await phone.draft("half a");
    phone.socket.destroy();
    expect((await host.send("message")).editor.text).toBe("half a");
    await host.save("half a sentence");
    await host.send("confirm");
    expect((await asked).result).toMatchObject({ cancelled: false, message: "half a sentence" });
  });

  test("that never reads is sent few patches, holds up nobody, and catches up", async () => {
    const host = await serveHere();
    host.ask({ questions: [LAYOUT] });
    const phone = await attachScreen(host);
    await phone.open();
    phone.socket.pause();
    phone.socket.resume = () => phone.socket;
    const rounds = 200;
    for (let round = 1; round <= rounds; round++) {
      await host.send("message");
      await host.save(`${"x".repeat(100_000)} ${round}`);
    }
    delete phone.socket.resume;
    phone.socket.resume();
    await phone.waitForView(({ message }) => message?.endsWith(` ${rounds}`));
    expect(phone.notifications("view/patch").length).toBeLessThan(rounds / 4);
  });

  test("keeps an ask whose host can't show it, which fails only when that one has left too", async () => {
    const host = await serveHere({ presents: "dialogs" });
    const phone = await attachScreen(host);
    const [first, second] = [host.ask({ questions: [LAYOUT] }), host.ask({ questions: [NAME] })];
    (await host.nextDialog()).fail(new Error("no window"));
    (await host.nextDialog()).fail(new Error("no window"));
    await phone.open();
    await phone.send("confirm");
    expect((await first).details.answeredOn).toBe("phone");
    phone.socket.destroy();
    await expect(second).rejects.toMatchObject({ code: -32005, message: expect.stringContaining("no window") });
  });

  test("gets its place and its last intent back from a restarted sidecar", async () => {
    const host = await startSidecar();
    host.ask(THREE, { key: "k" });
    const phone = await attachScreen(host, { screenId: "mine" });
    await phone.open();
    const { sequence } = phone.notifications("view/open")[0];
    await phone.request("intent", { id: phone.id, intent: { kind: "goTo", page: 1 }, sequence: sequence + 1 });
    await waitUntilSaved(host.scratch, `"sequence":${sequence + 1}`);
    host.kill();
    await host.exited;
    const next = await startSidecar({ scratch: host.scratch });
    next.ask(THREE, { key: "k" });
    const [back, stranger] = [await attachScreen(next, { screenId: "mine" }), await attachScreen(next)];
    expect([(await back.open()).page, (await stranger.open()).page, next.view.page]).toEqual([1, 0, 0]);
    expect(back.notifications("view/open")[0].sequence).toBe(sequence + 1);
    expect(stranger.notifications("view/open")[0].sequence).toBeLessThan(sequence);
  });

  test("can't ask or change the mode, and an asker can't list or answer", async () => {
    const host = await startSidecar();
    const [phone, asker] = [await attachScreen(host), await connectToSocket(host.socket)];
    const refused = [
      ...["ask", "configure", "shutdown", "journal/list"].map((method) => [phone, method]),
      ...["waiting/list", "waiting/open", "intent"].map((method) => [asker, method]),
    ];
    for (const [peer, method] of refused) await expect(peer.request(method)).rejects.toMatchObject({ code: -32601 });
  });
});

test("an asker's questionnaire is open in one sidecar at a time", async () => {
  const first = await startSidecar();
  const second = await startSidecar({ scratch: first.scratch });
  const ask = async ({ socket }) => (await connectToSocket(socket)).ask(THREE, { key: "k" });
  const asked = ask(first).catch((error) => error);
  await waitUntilSaved(first.scratch, `"openIn":${first.pid}`);
  await expect(ask(second)).rejects.toThrow("still open");
  await first.send("select");
  await first.request("shutdown");
  expect((await asked).message).toContain("Nobody answered");
  ask(second).catch(() => {});
  expect((await second.waitForView()).tabs[0].answered).toBe(true);
});

describe("the announcement", () => {
  test("has the sample's fields, comes back when it or its folder is deleted, and goes with the sidecar", async () => {
    const host = await startSidecar();
    const [{ file, ...announced }] = announcements(host.scratch);
    const sample = JSON.parse(readFileSync(join(SAMPLES, "announcement.json"), "utf8"));
    expect(announced).toEqual({ ...sample, socket: expect.any(String), pid: host.pid, host: process.pid });
    for (const path of [file, join(host.scratch.stateDir, "screens"), host.scratch.stateDir]) {
      remove(path);
      expect(await (await attachScreen(host)).waiting()).toEqual([]);
    }
    await host.request("shutdown");
    await waitUntilNothingIsLeft(host.scratch);
  });

  test("of a killed sidecar is swept by the next one", async () => {
    const dead = await startSidecar();
    const socket = screenSocketOf(dead);
    dead.kill();
    await dead.exited;
    await startSidecar({ scratch: dead.scratch });
    await until(() => !screenSocketOf(dead) && !existsSync(socket));
  });

  test("names a socket elsewhere when the state folder's path is too long for one", async () => {
    const made = makeScratch();
    const scratch = { ...made, stateDir: join(made.root, "s".repeat(100)) };
    const host = await startSidecar({ scratch, env: { ASK_SIDECAR_STATE_DIR: scratch.stateDir } });
    const socket = screenSocketOf(host);
    expect(await (await attachScreen(host)).waiting()).toEqual([]);
    await host.request("shutdown");
    await host.exited;
    expect([existsSync(socket), announcements(scratch)]).toEqual([false, []]);
  });

  test("is not made in a folder that is not private, which costs a warning and no question", async () => {
    const scratch = makeScratch();
    const folder = join(scratch.stateDir, "screens");
    mkdirSync(folder);
    chmodSync(folder, 0o755);
    const host = await serveHere({ scratch });
    expect((await host.nextNotification("warning")).message).toMatch(/^No inbox can show.*open to other users/);
    const asked = host.ask({ questions: [LAYOUT] });
    await host.send("confirm");
    expect([(await asked).details.ending, readdirSync(folder)]).toEqual(["submitted", []]);
  });
});

describe("settings.json", () => {
  test.each([
    ['{"share": false}', 0],
    ['\ufeff{"share": "No", "$schema": "x"}', 0],
    ['{"share": null}', 1],
    ["", 1],
  ])("in the config folder, with %j, leaves %i sidecars announced", async (content, count) => {
    const scratch = makeScratch();
    scratch.write("home/.config/ask-sidecar/settings.json", content);
    const host = await serveHere({ scratch });
    expect([announcements(scratch).length, host.notifications("warning")]).toEqual([count, []]);
  });

  test("is the file that ASK_SIDECAR_CONFIG names, whose faults are named, and is read again on a reload", async () => {
    const scratch = makeScratch();
    const file = scratch.write("other.json", { shared: true, share: false });
    const host = await serveHere({ scratch, env: { ASK_SIDECAR_CONFIG: file } });
    expect((await host.nextNotification("warning")).message).toContain(`${file}: "shared" is not a setting`);
    expect(announcements(scratch)).toEqual([]);
    rmSync(file);
    await host.request("configure", { presenter: { presents: "view" } });
    expect(announcements(scratch)).toHaveLength(1);
  });
});

test("the sample of a journal file with two screens opens, whole", async () => {
  const scratch = makeScratch();
  copyJournal(join(SAMPLES, "journal"), scratch);
  const host = await serveHere({ scratch });
  host.ask(undefined, { key: "sample" });
  const phone = await attachScreen(host, { screenId: "phone" });
  expect(await phone.open()).toMatchObject({
    editor: { text: "from the phone" },
    notice: expect.stringContaining("from the desk"),
  });
  expect(host.view).toMatchObject({ editor: { text: "from the desk" }, tabs: [{}, { answered: true }, {}] });
});
