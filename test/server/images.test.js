import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { availableActions } from "../../protocol/view.ts";
import { attachFile, png } from "../support/images.js";
import { journalFiles, journalFolder } from "../support/journal.js";
import { connectToSocket, serveHere, startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { LAYOUT, NAME, THREE } from "./calls.js";

const DAY_MS = 24 * 60 * 60 * 1000;
const start = (options) => serveHere({ attachesImages: true, ...options });
const names = (images) => images?.map(({ name }) => name);
const actionsIn = (view) => availableActions(view, view.rows[view.cursor]);
const goTo = (page) => ({ kind: "goTo", page });

test("an image is copied, shown, and sent with whatever is chosen", async () => {
  const host = await start();
  const asked = host.ask(LAYOUT);
  expect((await host.waitForView()).actions).not.toHaveProperty("detach");
  await attachFile(host, "shot.txt");
  const view = await attachFile(host, "same.png");
  expect(view.images).toEqual([{ id: expect.any(String), name: "shot.txt", bytes: png().length }]);
  expect(actionsIn(view)).toMatchObject({ attach: "image", detach: "remove image", confirm: "submit" });
  rmSync(join(host.scratch.cwd, "shot.txt"));
  await host.send("confirm");
  const { result, details } = await asked;
  const [path] = journalFiles(host.scratch, ".png");
  expect(result.answers).toEqual([{ tab: "Layout", answer: "Sidebar", images: [path] }]);
  expect(details.answers[0].images).toEqual([{ ...view.images[0], path, mimeType: "image/png" }]);
  expect([readFileSync(path), statSync(path).mode & 0o777]).toEqual([png(), 0o600]);
});

test.each([
  ["jpeg", "\xff\xd8\xff\xe0"],
  ["gif", "GIF89a"],
  ["webp", "RIFF\n\0\0\0WEBPVP8 "],
])("a %s is told by its content", async (type, signature) => {
  const host = await start();
  const asked = host.ask(LAYOUT);
  await attachFile(host, "a.png", Buffer.from(signature, "latin1"));
  await host.send("confirm");
  const [path] = journalFiles(host.scratch, type);
  expect((await asked).details.answers[0].images).toMatchObject([{ mimeType: `image/${type}`, path }]);
});

test("an image alone answers a required question, and counts as input", async () => {
  const host = await start();
  const asked = host.ask({ ...NAME, allowSkip: false });
  await attachFile(host, "a.png");
  expect((await host.send("leave", "decline")).notice).toContain("again declines");
  await host.send("select");
  await host.save("");
  expect((await asked).result).toEqual({ cancelled: false, answers: [{ tab: "Name", images: [expect.any(String)] }] });
});

test("the note to the assistant has its own images, and Review shows them all", async () => {
  const host = await start();
  const asked = host.ask(THREE);
  await attachFile(host, "layout.png", png(1));
  expect(await host.send("message")).not.toHaveProperty("images");
  await attachFile(host, "first.png", png(2));
  expect(actionsIn(await host.send(goTo(3)))).not.toHaveProperty("attach");
  await expect(attachFile(host, "nowhere.png")).rejects.toThrow("can't be attached here");
  expect(actionsIn(await host.send({ kind: "focus", row: 3 }))).toMatchObject({ attach: "image" });
  const { rows, images } = await attachFile(host, "second.png", png(3));
  expect(rows.map((row) => names(row.images))).toEqual([["layout.png"], undefined, undefined, names(images)]);
  expect(rows[0]).toMatchObject({ selected: true });
  await host.send({ kind: "detach", image: images[0].id }, "confirm");
  const { result, details } = await asked;
  expect(names(details.images)).toEqual(["second.png"]);
  expect(result.images).toEqual([details.images[0].path]);
});

test("`clear` and `detach` leave the question unanswered again", async () => {
  const host = await start();
  host.ask(THREE);
  for (const remove of [() => "clear", ({ images }) => ({ kind: "detach", image: images[0].id })]) {
    const view = await host.send(remove(await attachFile(host, "a.png")));
    expect([view.images, view.tabs[0].answered]).toEqual([undefined, false]);
  }
});

test("what can't be attached gets one sentence, and changes nothing", async () => {
  const host = await start();
  host.ask(THREE, { key: "k" });
  await attachFile(host, "limit.png", Buffer.concat([png()], 10 * 1024 * 1024));
  const at = (name) => join(host.scratch.cwd, name);
  execFileSync("mkfifo", [at("pipe.png")]);
  symlinkSync(at("loop.png"), at("loop.png"));
  writeFileSync(at("big.png"), Buffer.concat([png()], 10 * 1024 * 1024 + 1));
  writeFileSync(at("text.png"), "not an image");
  writeFileSync(at("ninth.png"), png(9));
  await host.send(goTo(1));
  for (let width = 2; width <= 8; width++) await attachFile(host, "a.png", png(width));
  const before = await attachFile(host, "again.png", png(8));
  for (const [path, message] of [
    [at("gone\x1b[2J.png"), "gone.png was not found: check its path."],
    [at("pipe.png"), "pipe.png is not a regular file: name an image file."],
    [at("loop.png"), "loop.png can't be read (ELOOP): check its path and its permissions."],
    [at("big.png"), "big.png is over 10 MB: crop it or scale it down."],
    [at("text.png"), "text.png is not a PNG, JPEG, GIF or WebP image: convert it to one of those."],
    [at("ninth.png"), "These answers already have 8 images: remove one to attach ninth.png."],
    ["a.png", "a.png was named by a relative path: give its full path."],
  ]) {
    await expect(host.request("image/attach", { id: host.id, path })).rejects.toMatchObject({ code: -32602, message });
  }
  expect(host.view).toBe(before);
  expect(journalFiles(host.scratch, ".png")).toHaveLength(8);
});

test("a folder that takes no copy is named", async () => {
  const host = await start();
  host.scratch.write(journalFolder(host.scratch), "a file in its place");
  host.ask(LAYOUT);
  await expect(attachFile(host, "a.png")).rejects.toThrow(/^a.png can't be copied to .*ASK_SIDECAR_STATE_DIR\.$/);
  expect(host.view).not.toHaveProperty("images");
});

test("images sent all at once keep their order and their limit", async () => {
  const host = await start();
  host.ask(LAYOUT);
  const files = Array.from({ length: 10 }, (_, index) => `${index}.png`);
  await host.waitForView();
  await Promise.allSettled(files.map((name, index) => attachFile(host, name, png(index + 1))));
  expect(names(host.view.images)).toEqual(files.slice(0, 8));
});

test("attaching is offered only to a host that can, where it makes sense, and never to an asker", async () => {
  const host = await serveHere();
  const asker = await connectToSocket(host.socket);
  asker.ask(LAYOUT);
  expect((await host.waitForView()).actions).not.toHaveProperty("attach");
  await expect(asker.request("image/attach", { id: host.id, path: "/" })).rejects.toMatchObject({ code: -32601 });
  await host.request("configure", { presenter: { presents: "view", attachesImages: true } });
  expect((await host.send("note")).actions).toHaveProperty("attach");
  expect((await host.send("leave", "filter")).actions).not.toHaveProperty("attach");
});

test("an image survives a kill just after the reply, and a reopening", async () => {
  const dying = await startSidecar({ attachesImages: true });
  dying.ask(LAYOUT, { key: "k" });
  const { images } = await attachFile(dying, "a.png");
  dying.kill("SIGKILL");
  await dying.exited;
  const host = await start({ scratch: dying.scratch });
  for (const reopen of [false, true]) {
    const asked = host.ask(LAYOUT, { key: "k", reopen });
    expect((await host.waitForView()).images).toEqual(images);
    await host.send("confirm");
    expect((await asked).result.answers[0].images).toEqual(journalFiles(host.scratch, ".png"));
  }
});

test("an image goes with the last questionnaire that names it, and a loose one after a day or 100 others", async () => {
  const host = await start();
  function plant(number, ending, days, content = "") {
    const path = host.scratch.write(join(journalFolder(host.scratch), `${number}`.padStart(32, "0") + ending), content);
    utimesSync(path, new Date(), new Date(Date.now() - days * DAY_MS));
    return path;
  }
  const [shared, ofDamaged, ofStale] = [plant(1, ".png", 30), plant(2, ".gif", 30), plant(3, ".jpeg", 15)];
  plant(4, ".json", 13, basename(shared));
  plant(5, ".unreadable", 13, basename(ofDamaged));
  plant(6, ".json", 15, basename(shared) + basename(ofStale));
  const loose = Array.from({ length: 102 }, (_, index) => plant(100 + index, ".webp", index / 200));
  const old = plant(7, ".webp", 2);
  await Promise.all([host.ask(LAYOUT, { key: "k" }), host.send("confirm")]);
  await until(() => !existsSync(ofStale));
  expect([shared, ofDamaged, old, ...loose].filter(existsSync)).toEqual([shared, ofDamaged, ...loose.slice(0, 100)]);
});
