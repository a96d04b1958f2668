import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Chat } from "../../../cli/telegram/bot-api.ts";
import { telegramFinding } from "../../../cli/telegram/findings.ts";
import { removeTelegram, setUpTelegram } from "../../../cli/telegram/setup.ts";
import { readPairedChat } from "../../../cli/telegram/stored-chat.ts";
import { startBotApi, TOKEN, writePairedChat } from "../../support/bot-api.js";
import { onCleanUp } from "../../support/cleanup.js";
import { makeScratch } from "../../support/scratch.js";
import { Arrivals, until } from "../../support/until.js";

async function prepare() {
  const [scratch, api] = [makeScratch(), await startBotApi()];
  vi.stubEnv("ASK_SIDECAR_STATE_DIR", scratch.stateDir);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    vi.spyOn(process[name], "write").mockImplementation((text) => (printed[name] += text));
    vi.spyOn(process[name], "on").mockReturnThis();
  }
  const stop = new AbortController();
  onCleanUp(() => stop.abort());
  function setUp({ saved = `${TOKEN}\n`, ...options } = {}) {
    const tokenFile = scratch.write("token.txt", saved);
    const done = setUpTelegram({ tokenFile, apiRoot: `${api.url}/`, signal: stop.signal, ...options });
    done.catch(() => {});
    return done;
  }
  const link = () => until(() => printed.stdout.trim());
  return { scratch, api, printed, setUp, link, stop, folder: join(scratch.stateDir, "telegram") };
}

function listen(paired) {
  const [chat, events] = [new Chat(paired), new Arrivals("an event of the chat")];
  onCleanUp(() => chat.close());
  void chat.listen((event) => events.add(event));
  return events;
}

describe("pairing", () => {
  test("takes the first private chat that sends the code, and nothing from before it counts", async () => {
    const { api, printed, setUp, link, folder } = await prepare();
    api.person.write("/list");
    api.fail(429, { method: "getUpdates", times: 1 });
    const done = setUp({ saved: Buffer.from(`\ufeffTOKEN="${TOKEN}"\r\n`, "utf16le") });
    expect(await link()).toMatch(/^https:\/\/t\.me\/my_asks_bot\?start=[\w-]{22}$/);
    api.stranger.write("/start guessed");
    api.stranger.write("/start");
    api.personInGroup.start(await link());
    api.person.start(await link());
    api.stranger.start(await link());
    api.person.write("after");
    await done;

    const paired = await readPairedChat();
    const { id } = api.person.user;
    expect(paired).toMatchObject({ token: TOKEN, apiRoot: api.url, chatId: id, userId: id, approvals: false });
    expect([folder, join(folder, "chat.json")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
    expect(printed.stderr.split("\n")).toEqual([
      expect.stringMatching(/^Telegram can read what is sent/),
      expect.stringContaining("It works once, within ten minutes"),
      expect.stringMatching(/\(429\).*Still trying/),
      expect.stringContaining("without this link's code"),
      "Paired @my_asks_bot with Ada.",
      expect.stringContaining("--approvals"),
      "",
    ]);
    expect(api.person.messages).toMatchObject([{ text: expect.stringMatching(/^Paired\./) }]);
    expect([...api.stranger.messages, ...api.personInGroup.messages]).toEqual([]);
    expect(api.commands).toMatchObject([{ command: "list" }]);
    expect(await listen(paired).next()).toMatchObject({ text: "after" });

    expect(await removeTelegram()).toBe(true);
    expect(await removeTelegram()).toBe(false);
  });

  test("refuses the code after ten minutes", async () => {
    const { api, setUp, link, folder } = await prepare();
    const done = setUp();
    const shown = await link();
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 10 * 60_000 + 1);
    api.person.start(shown);
    await expect(done).rejects.toThrow("the link no longer works");
    expect(existsSync(folder)).toBe(false);
  });

  test("that is given up leaves the earlier chat, and what it sent meanwhile", async () => {
    const { scratch, api, setUp, link, stop } = await prepare();
    const earlier = writePairedChat(scratch, api, { approvals: true });
    const done = setUp();
    await link();
    api.stranger.write("hello");
    api.person.write("meanwhile");
    await until(() => api.updates.length === 1);
    stop.abort(new Error("stopped"));
    await expect(done).rejects.toThrow("stopped");
    expect(await readPairedChat()).toEqual(earlier);
    expect(await listen(earlier).next()).toMatchObject({ text: "meanwhile" });
  });

  test("another chat drops what was kept about the earlier one", async () => {
    const { scratch, api, setUp, link, folder } = await prepare();
    writePairedChat(scratch, api);
    scratch.write(join(folder, "earlier.json"), {});
    const done = setUp({ approvals: true });
    api.stranger.start(await link());
    await done;
    expect(await readPairedChat()).toMatchObject({ personName: "Mallory", approvals: true });
    expect(readdirSync(folder)).toEqual(["chat.json", "handled.json"]);
  });

  test("names what is wrong without the token, and changes nothing", async () => {
    const { scratch, api, printed, setUp } = await prepare();
    const earlier = writePairedChat(scratch, api);
    async function expectFailure(options, pattern) {
      const { message } = await setUp(options).catch((error) => error);
      expect(message).toMatch(pattern);
      expect(message).not.toContain(TOKEN.split(":")[1]);
    }
    await expectFailure({ saved: "" }, /token\.txt holds no bot's token/);
    await expectFailure({ saved: `${TOKEN}\n1${TOKEN}` }, /more than one token/);
    await expectFailure({ saved: `${TOKEN}x` }, /does not accept the bot's token \(401\)/);
    await expectFailure({ tokenFile: join(scratch.root, "none") }, /Can't read .*none/);
    await expectFailure({ tokenFile: TOKEN }, /takes the path of a file/);
    await expectFailure({ apiRoot: `${api.url}/bot${TOKEN}` }, /--api-root must be/);
    await expectFailure({ apiRoot: "localhost:8081" }, /--api-root must be/);
    await expectFailure({ apiRoot: `${api.url}/other` }, /other knows no such bot/);
    api.setWebhook("https://example.com/hook");
    await expectFailure({}, /This bot has a webhook/);
    api.goOffline();
    await expectFailure({}, /can't be reached/);
    expect(new Set(api.calls.map(({ method }) => method))).toEqual(new Set(["getMe", "getWebhookInfo", undefined]));
    expect(printed.stdout).toBe("");
    expect(await readPairedChat()).toEqual(earlier);
  });
});

test("the finding names each fault, and ends no poll", async () => {
  const { scratch, api } = await prepare();
  expect(await telegramFinding(true)).toBeUndefined();
  const events = listen(writePairedChat(scratch, api));
  await until(() => api.isPolled);
  const paired = "@my_asks_bot is paired with Ada, without approvals";
  expect(await telegramFinding(false)).toEqual({ text: paired });
  expect(await telegramFinding(true)).toEqual({ text: `${paired}. A test was sent` });
  expect(api.person.messages).toHaveLength(1);
  expect(api.callsOf("getUpdates")).toHaveLength(1);

  const fault = (pattern) => ({ text: expect.stringMatching(pattern), isFault: true });
  const endConflict = api.fail(409, { method: "getUpdates" });
  await expect.poll(() => telegramFinding(false), { timeout: 30_000 }).toEqual(fault(/Another program .*\(409\)/));
  endConflict();
  api.person.write("again");
  await events.next();
  expect(await telegramFinding(false)).toEqual({ text: paired });

  api.blockedChats.add(api.person.chat.id);
  expect(await telegramFinding(true)).toEqual(fault(/is blocked.*unblock it$/));
  api.revokeToken();
  expect(await telegramFinding(false)).toEqual(fault(/approvals\. Telegram does not accept[^@]*@BotFather[^@]*$/));
  scratch.write("state/telegram/chat.json", `{"token": "${TOKEN}`);
  expect(await telegramFinding(false)).toEqual(fault(/chat\.json can't be read: it is damaged\. Pair again/));
});
