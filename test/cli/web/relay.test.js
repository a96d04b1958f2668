import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../../protocol/constants.ts";
import { waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { attachScreen, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";
import { askFromHosts, askHeadless, yesOrNo } from "../inbox/open-inbox.js";
import { HELLO, openPage, Page, pair, pairedPage, upload } from "./browser.js";

const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

test("a page lists the questions of all sidecars, and answers them as the screen `browser`", async () => {
  const scratch = makeScratch();
  const withPreview = { options: [{ label: "Yes", preview: "A long preview" }, "No"] };
  const [web, { pi }] = await Promise.all([
    startWeb(scratch),
    askFromHosts(scratch, { pi: yesOrNo("Ship it?", withPreview) }),
  ]);
  const cron = askHeadless(scratch, yesOrNo("Rotate the logs?"));
  const page = await pairedPage(web);
  expect(page.socket.protocol).toBe("ask-sidecar");
  expect(page.received.all[0]).toMatchObject({ method: "waiting/changed", params: { items: expect.any(Array) } });
  expect(page.received.all[0].params.items.map(({ question }) => question)).toContain("Ship it?");
  expect(Object.keys(page.initialized).sort()).toEqual([
    "auto",
    "features",
    "now",
    "protocolVersion",
    "server",
    "tool",
  ]);

  const { id } = await page.open("Ship it?");
  expect(await page.answer(0)).toMatchObject({ result: null });
  expect((await pi.asked).details).toMatchObject({ answeredOn: "browser", answers: [{ options: [{ label: "Yes" }] }] });
  expect(await page.next("view/close")).toEqual({ id, ending: "submitted" });
  expect((await page.next("waiting/changed", ({ gone }) => gone.length)).gone).toEqual([{ id, ending: "submitted" }]);
  const ended = await page.next("ask/ended");
  expect(ended.details.answers[0].options).toEqual([{ number: 1, label: "Yes" }]);
  expect((await page.request("waiting/open", { id })).error.code).toBe(-32602);

  await page.open("Rotate the logs?");
  await page.answer(1);
  expect((await cron.exited).stdout).toContain("No");
  const { result } = await page.request("journal/search", { words: ["no such word"], limit: 500 });
  expect(result.items.map(({ details }) => details.questions[0].question)).toEqual(["Rotate the logs?", "Ship it?"]);
  expect(result.items[1].id).toBe(id);
  expect(JSON.stringify(result)).not.toMatch(/preview|"key"/);
});

test("a folder under the home folder is shown with a tilde, as in a terminal", async () => {
  const scratch = makeScratch();
  scratch.env.HOME = scratch.root;
  const page = await pairedPage(await startWeb(scratch));
  const asking = askHeadless(scratch, yesOrNo("Ship it?"));
  await page.open("Ship it?");
  expect((await page.request("waiting/list")).result.items).toMatchObject([{ folder: "~/project" }]);
  await page.answer(0);
  await asking.exited;
  const { result } = await page.request("journal/search", { words: [], limit: 1 });
  expect(result.items).toMatchObject([{ asker: { cwd: "~/project" } }]);
});

test("a page learns that a result was not taken, gets only the named fields of it, and dismisses it", async () => {
  const scratch = makeScratch();
  const [web, host] = await Promise.all([startWeb(scratch), startSidecar({ scratch })]);
  const page = await pairedPage(web);
  const questions = [
    { question: "Which tag?", context: "Not for the list" },
    { question: "Which token?", secret: true },
  ];
  const asked = host.ask({ questions }, { key: "private key", howToGoOn: "Run it again." });
  const { id } = await page.open("Which tag?");
  const essay = "word ".repeat(500).trim();
  for (const [at, text] of [essay, "hunter2"].entries())
    await page.act({ kind: "type", field: "custom", page: at, row: 0, text, from: "", done: true });
  await page.act({ kind: "submit" });
  await asked;
  expect(await page.next("ask/ended")).toMatchObject({ id, awaited: true });
  const search = async (params) => (await page.request("journal/search", { words: [], limit: 5, ...params })).result;
  expect(await search({ missed: true })).toEqual({ total: 0, items: [] });

  host.kill("SIGTERM");
  // As a page does, it reads the list again after each change.
  let items = [];
  while (items.length === 0) ({ items } = await page.next("journal/changed").then(() => search({ missed: true })));
  expect(items).toMatchObject([
    { id, isNotTaken: true, missed: { cause: "notTaken", howToGoOn: "Run it again." }, unsent: [{ text: essay }] },
  ]);
  expect(JSON.stringify(items)).not.toMatch(/hunter2|private key|Not for the list/);
  expect((await search()).items).toEqual([]);
  await page.request("journal/dismiss", { ids: [id] });
  expect((await search()).items).toMatchObject([{ id, isNotTaken: true }]);
  expect((await search({ missed: true })).total).toBe(0);
});

test("an upload is attached to the page's open question, and its file is removed", async () => {
  const scratch = makeScratch();
  const [web, { pi }] = await Promise.all([startWeb(scratch), askFromHosts(scratch, { pi: yesOrNo("Ship it?") })]);
  const page = await pairedPage(web);
  await page.open();
  const refusal = async (...args) => upload(web, ...args).then(({ status, json }) => `${status} ${json.message}`);
  expect(await refusal({ id: page.id, token: "wrong" }, PNG)).toMatch(/^401 This browser is not paired/);
  expect(await refusal(page, Buffer.from("<svg/>"))).toMatch(/^422 shot.png is not a PNG/);
  expect(await refusal(page, Buffer.alloc(LIMITS.imageBytes + 1))).toMatch(/^413 shot.png is over 10 MB/);
  expect(await refusal(page, PNG, { screen: "tab-2" })).toMatch(/^409 The page is offline/);
  expect(await refusal(page, PNG, { page: "first" })).toMatch(/^400/);
  expect((await upload(web, page, PNG, { name: "../../my shot.png", path: "/etc/hosts" })).status).toBe(204);
  expect(readdirSync(join(scratch.stateDir, "web")).sort()).toEqual(["address.json", "control.sock", "devices.json"]);

  await page.answer(0);
  const [image] = (await pi.asked).details.answers[0].images;
  expect(image).toMatchObject({ name: "../../my shot.png", bytes: PNG.length });
  await page.request("journal/search", { words: [], limit: 1 });
  expect(JSON.stringify(page.received.all)).not.toContain(scratch.stateDir);
});

test("the socket serves only what a screen needs, and validates it", async () => {
  const web = await startWeb(makeScratch());
  const page = new Page(web, await pair(web));
  const codeOf = async (method, params) => (await page.request(method, params)).error?.code;
  expect(await codeOf("journal/search", { words: [], limit: 1 })).toBe(-32002);
  expect(await codeOf("journal/dismiss", { ids: [] })).toBe(-32002);
  expect(await codeOf("initialize", { ...HELLO, protocolVersion: 2 })).toBe(-32003);
  expect(await codeOf("initialize", { ...HELLO, presents: "dialogs" })).toBe(-32602);
  expect(await codeOf("initialize", HELLO)).toBeUndefined();
  expect(await codeOf("initialize", HELLO)).toBe(-32600);
  for (const method of ["ask", "ask/ack", "configure", "shutdown", "image/attach", "journal/list"])
    expect(await codeOf(method, { id: "x", path: "/etc/hosts", limit: 1, key: "k" })).toBe(-32601);
  expect(await codeOf("intent", { id: "x", intent: { kind: "unheard of" } })).toBe(-32602);
  page.socket.send("not JSON");
  expect((await page.received.next(({ id }) => id === null)).error.code).toBe(-32700);
  expect(await codeOf("ping")).toBeUndefined();
});

test("a second socket takes over its screen's place, and never that of another kind of screen", async () => {
  const scratch = makeScratch();
  const [web, { pi }] = await Promise.all([startWeb(scratch), askFromHosts(scratch, { pi: yesOrNo("Ship it?") })]);
  const terminal = await attachScreen(pi, { screenId: "tab-1" });
  const first = await pairedPage(web);
  const { sequence } = await first.open();
  await first.act({ kind: "check", page: 0, row: 1, checked: true });
  const second = await openPage(web, first.token);
  expect(await first.closed).toBe(4409);
  expect((await second.open()).sequence).toBe(sequence + 1);

  await terminal.open();
  await terminal.send({ kind: "decline", confirmed: true });
  expect(await second.next("view/close")).toMatchObject({ ending: "declined", answeredOn: "phone" });
  const { gone } = await second.next("waiting/changed", (changes) => changes.gone.length);
  expect(gone).toMatchObject([{ ending: "declined", answeredOn: "phone" }]);
});

test("two sidecars with one id are two rows, and each answer reaches its own asker", async () => {
  const scratch = makeScratch();
  const [web, ...hosts] = await Promise.all([startWeb(scratch), startSidecar({ scratch }), startSidecar({ scratch })]);
  const page = await pairedPage(web);
  const asked = [];
  for (const [at, host] of hosts.entries()) {
    asked.push(host.ask(yesOrNo("Ship it?"), { key: "same", shownAs: { name: `agent ${at}` } }));
    await Promise.all([host.waitForView(), until(() => page.rows.size === at + 1)]);
    // The journal gives a key one owner, unless somebody deletes its file.
    if (at === 0) rmSync(await waitUntilSaved(scratch, "agent 0"));
  }
  expect(hosts[0].id).toBe(hosts[1].id);
  for (const at of [1, 0]) {
    const { id } = [...page.rows.values()][at];
    await page.request("waiting/open", { id });
    expect(page.id).toBe(id);
    await page.answer(at);
    expect((await asked[at]).details.answers[0].options[0].number).toBe(at + 1);
  }
});

test("`waiting/touch` holds the countdowns of every sidecar, until the page leaves", async () => {
  const scratch = makeScratch();
  const timed = { timeoutSeconds: 600, questions: [yesOrNo("Ship it?")] };
  const [web, { pi }] = await Promise.all([startWeb(scratch), askFromHosts(scratch, { pi: timed })]);
  const page = await pairedPage(web);
  page.notify("waiting/touch", { holds: true });
  await pi.waitForView(({ countdown }) => countdown.paused);
  page.socket.terminate();
  await pi.waitForView(({ countdown }) => !countdown.paused);
});

test("with sharing off, a page sees neither the questions nor the past answers of other hosts", async () => {
  const scratch = makeScratch();
  scratch.env.ASK_SIDECAR_CONFIG = scratch.write("settings.json", { share: false });
  const [web, { pi }] = await Promise.all([startWeb(scratch), askFromHosts(scratch, { pi: yesOrNo("Private?") })]);
  const cron = askHeadless(scratch, yesOrNo("Rotate the logs?"));
  const page = await pairedPage(web);
  await page.open("Rotate the logs?");
  await page.answer(0);
  await pi.send({ kind: "decline", confirmed: true });
  await Promise.all([cron.exited, pi.asked]);
  const { result } = await page.request("journal/search", { words: [], limit: 20 });
  expect(result).toMatchObject({ total: 1, items: [{ asker: { name: "cron" } }] });
  pi.ask(yesOrNo("Private, and missed?"));
  await pi.waitForView();
  pi.kill("SIGTERM");
  await pi.exited;
  expect((await page.request("journal/search", { words: [], limit: 20, missed: true })).result.total).toBe(0);
  expect(JSON.stringify(page.received.all)).not.toContain("Private");
});
