import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { Chat } from "../../../cli/telegram/bot-api.ts";
import { readCurrentFaults } from "../../../cli/telegram/current-faults.ts";
import { readPairedChat } from "../../../cli/telegram/stored-chat.ts";
import { startBotApi, TOKEN, writePairedChat } from "../../support/bot-api.js";
import { onCleanUp } from "../../support/cleanup.js";
import { png } from "../../support/images.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { Arrivals, until } from "../../support/until.js";

const BUTTONS = [[{ text: "Yes", data: "y" }]];

async function pairedChat() {
  const [scratch, api] = [makeScratch(), await startBotApi()];
  vi.stubEnv("ASK_SIDECAR_STATE_DIR", scratch.stateDir);
  const paired = writePairedChat(scratch, api);
  const [events, warnings] = [new Arrivals("an event of the chat"), []];
  function open() {
    const chat = new Chat(paired, { warn: (message) => warnings.push(message) });
    onCleanUp(() => chat.close());
    return chat;
  }
  return { scratch, api, person: api.person, chat: open(), open, events, warnings, note: (event) => events.add(event) };
}

const hasFault = (pattern) => until(async () => (await readCurrentFaults()).some((fault) => pattern.test(fault)));
const hasNoFault = () => until(async () => (await readCurrentFaults()).length === 0);

describe("what goes out", () => {
  test("arrives in order as plain text with no preview, through no network, 502 and 429", async () => {
    const { api, person, chat } = await pairedChat();
    api.goOffline();
    const sent = Promise.all([
      chat.send({ text: "*one* https://example.com", buttons: BUTTONS }),
      chat.sendDocument({ name: "a plan; v2.md", text: "# Größe\r\n", caption: "two", replyTo: 1 }),
      chat.send({ text: "three", replyTo: 99, silent: true }),
    ]);
    await hasFault(/127\.0\.0\.1:\d+ can't be reached/);
    api.fail(502, { method: "sendDocument", times: 1 });
    api.fail(429, { method: "sendMessage", times: 1 });
    api.goOnline();
    expect(await sent).toEqual([1, 2, 3]);
    expect(person.messages).toMatchObject([
      { text: "*one* https://example.com", labels: ["Yes"], hasPreview: false },
      { text: "two", replyTo: 1, document: { name: "a_plan_v2.md", text: "# Größe\r\n" } },
      { text: "three", isSilent: true },
    ]);
    const [limited, again] = api.callsOf("sendMessage");
    expect(again.at - limited.at).toBeGreaterThan(990);
    expect(await readCurrentFaults()).toEqual([]);
  });

  test("a refusal rejects one call without the token, and an edit that changes nothing is none", async () => {
    const { api, person, chat } = await pairedChat();
    const error = await chat.send({ text: "x".repeat(4097) }).catch((thrown) => thrown);
    expect(error.message).toBe("Telegram refused sendMessage (400): Bad Request: message is too long.");
    expect(inspect(error, { depth: 9, showHidden: true })).not.toContain(TOKEN);

    const id = await chat.send({ text: "Go?", buttons: BUTTONS });
    await chat.edit(id, { text: "Go?", buttons: BUTTONS });
    const { update } = await person.tap("Yes");
    api.ageTaps();
    await chat.answerTap(update.callback_query.id, "Done");
    await chat.edit(id, {});
    expect(person.messages).toMatchObject([{ text: "Go?", labels: [] }]);
    await chat.edit(id, { text: "Gone" });
    expect(person.messages).toMatchObject([{ text: "Gone", hasPreview: false }]);
  });

  test("closing the chat ends a call that waits for the network", async () => {
    const { api, chat } = await pairedChat();
    api.goOffline();
    const sending = chat.send({ text: "one" });
    await hasFault(/can't be reached/);
    chat.close();
    await expect(sending).rejects.toThrow("The Telegram chat is closed.");
    expect(await readCurrentFaults()).toEqual([]);
  });
});

describe("what comes in", () => {
  test("is only what the paired person did in that chat", async () => {
    const { api, person, chat, events, note } = await pairedChat();
    const id = await chat.send({ text: "Go?", buttons: BUTTONS });
    const [question] = person.messages;
    for (const other of [api.stranger, api.personInGroup]) {
      other.edit(other.reply(question, "yes"), "yes!");
      await other.tap("Yes", question);
    }
    const { update } = await person.tap("Yes");
    person.edit(person.reply(question, "mine"), "changed");
    person.sendPhoto({ bytes: png(7), caption: "this", replyTo: question });
    person.sendPhoto({ asFile: "shot.png", bytes: Buffer.alloc(20 * 1024 * 1024 + 1) });
    person.sendPhoto({ asFile: "notes.pdf", type: "application/pdf" });
    void chat.listen(note);
    await events.next(({ kind }) => kind === "other");
    expect(events.all).toMatchObject([
      { kind: "tap", tapId: update.callback_query.id, messageId: id, data: "y" },
      { kind: "text", text: "mine", replyTo: id },
      { kind: "edited" },
      { kind: "photo", name: "photo-5.jpg", caption: "this", replyTo: id, bytes: png(7).length },
      { kind: "photo", name: "shot.png" },
      { kind: "other" },
    ]);
    expect(await chat.download(events.all[3].fileId)).toEqual(png(7));
    await expect(chat.download(events.all[4].fileId)).rejects.toThrow("file is too big");
  });

  test("counts once, through a repeat, a restart and new ids, and only when it has been handled", async () => {
    const { api, person, chat, open, events, note } = await pairedChat();
    const { update } = person.write("one");
    person.write("two");
    await chat.listen(async (event) => {
      if (event.text === "one") return note(event);
      chat.close();
      await chat.send({ text: "never" });
    });
    expect(api.updates).toHaveLength(2);
    const again = open();
    const listening = again.listen(note);
    await until(() => api.isPolled);
    api.repeat(update);
    api.addUpdate({ message: update.message });
    person.write("three");
    await events.next(({ text }) => text === "three");
    await until(() => api.isPolled);
    again.close();
    await listening;
    await until(() => !api.isPolled);

    api.nextUpdateId = update.update_id;
    person.write("four");
    void open().listen(note);
    await events.next(({ text }) => text === "four");
    expect(events.all.map(({ text }) => text)).toEqual(["one", "two", "three", "four"]);
  });

  test("is heard after a silent week, when the ids start lower", async () => {
    const { api, person, chat, events, note } = await pairedChat();
    void chat.listen(note);
    person.write("one");
    await events.next();
    await until(() => api.isPolled);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 7 * 24 * 3_600_000);
    api.fail(502, { method: "getUpdates", times: 1 });
    api.nextUpdateId = 17;
    person.write("two");
    await until(() => api.callsOf("getUpdates").length > 2);
    vi.restoreAllMocks();
    expect(await events.next()).toMatchObject({ text: "two" });
  });

  test("is tried again if handling fails, and in the end the person is told", async () => {
    const { person, chat, events, note, warnings } = await pairedChat();
    const { id } = person.write("bad");
    person.write("good");
    void chat.listen((event) => {
      note(event);
      if (event.text === "bad") throw new Error("broken");
    });
    await events.next(({ text }) => text === "good");
    expect(events.all.map(({ text }) => text)).toEqual(["bad", "bad", "bad", "good"]);
    expect(person.messages).toMatchObject([{ text: expect.stringContaining("could not be handled"), replyTo: id }]);
    expect(warnings).toEqual([expect.stringContaining("broken")]);
  });

  test.each([
    ["no network", /can't be reached/, (api) => api.goOffline(), (api) => api.goOnline()],
    ["409", /Another program.*409/, (api) => api.fail(409, { method: "getUpdates" }), (_, end) => end()],
    ["429", /429.*pause of 1 s/, (api) => api.fail(429, { method: "getUpdates" }), (_, end) => end()],
    ["a webhook", /has a webhook/, (api) => api.setWebhook("https://example.com"), (api) => api.setWebhook("")],
    ["a block", /is blocked/, (api) => api.person.block(), (api) => api.person.unblock()],
  ])("waits out %s, which is named for as long as it lasts", async (_, pattern, begin, end) => {
    const { api, person, chat, events, note } = await pairedChat();
    void chat.listen(note);
    await until(() => api.isPolled);
    const begun = begin(api);
    await hasFault(pattern);
    person.write("meanwhile");
    end(api, begun);
    expect(await events.next()).toMatchObject({ text: "meanwhile" });
    await hasNoFault();
    const polls = api.callsOf("getUpdates");
    for (const [index, { refused, at }] of polls.entries())
      if (refused && polls[index + 1]) expect(polls[index + 1].at - at).toBeGreaterThan(490);
  });
});

test("the samples of version 1 open", async () => {
  const { scratch, api, person, chat, events, note } = await pairedChat();
  const samples = join(ROOT, "test/fixtures/telegram-v1");
  cpSync(samples, join(scratch.stateDir, "telegram"), { recursive: true });
  expect(await readPairedChat()).toMatchObject({ botName: "my_asks_bot", personName: "Ada", approvals: true });

  person.send({ text: "handled before", date: 1798900000 });
  person.write("new");
  void chat.listen(note);
  expect(await events.next()).toMatchObject({ text: "new" });
  await until(() => api.isPolled);

  // The sample's process is long gone, and so is its fault.
  expect(await readCurrentFaults()).toEqual([]);
  const faults = JSON.parse(readFileSync(join(samples, "faults.json"), "utf8"));
  scratch.write("state/telegram/faults.json", { ...faults, pid: process.pid });
  expect(await readCurrentFaults()).toEqual(["api.telegram.org can't be reached (ENOTFOUND). Check the network."]);
});
