import { describe, expect, test } from "vitest";
import { startBotApi, TOKEN, writePairedChat } from "../../support/bot-api.js";
import { makeScratch } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { inTerminal, startCommand } from "../command.js";
import { storedChat } from "../phone/phone.js";

const LINK = /^https:\/\/t\.me\/\w+\?start=\S+$/m;

describe.runIf(process.platform === "linux")("phone telegram", () => {
  test("on a terminal, hides a pasted token, asks about approvals and shows a QR code", async () => {
    const [scratch, api] = [makeScratch(), await startBotApi()];
    const terminal = inTerminal(scratch, ["phone", "telegram", "--api-root", api.url], { rows: 60 });
    expect(await terminal.waitFor("it stays hidden")).toMatch(/^Telegram can read.*\/newbot/s);
    terminal.burst(`Done! Use this token to access the HTTP API:\r${TOKEN}\ry\rKeep your token secure`);
    await terminal.waitFor("[y/N]");
    terminal.burst("\r");
    const screen = await terminal.waitFor("press Start");
    expect(screen).toMatch(/[▀▄█]{5}/);
    api.person.start(LINK.exec(screen)[0]);
    await terminal.waitFor("Paired @my_asks_bot with Ada.");
    expect(storedChat(scratch)).toMatchObject({ token: TOKEN, approvals: false });
    expect(terminal.output).not.toMatch(/standIn|Keep your/);
  });

  test("keeps the bot at Enter, and Ctrl+C at any step leaves the pairing as it was", async () => {
    const [scratch, api] = [makeScratch(), await startBotApi()];
    const chat = writePairedChat(scratch, api);
    const atPrompt = inTerminal(scratch, ["phone", "telegram"]);
    await atPrompt.waitFor("it stays hidden");
    atPrompt.burst("\x03");
    expect((await atPrompt.exited).code).toBe(130);

    const atLink = inTerminal(scratch, ["phone", "telegram", "--api-root", api.url]);
    await atLink.waitFor(/To keep @my_asks_bot.*it stays hidden/s);
    atLink.burst("\r");
    await atLink.waitFor("[y/N]");
    atLink.burst("y\r");
    await until(() => api.isPolled);
    atLink.burst("\x03");
    expect((await atLink.exited).code).toBe(130);
    expect(storedChat(scratch)).toEqual(chat);
  });

  test("takes the token from stdin where that is no terminal, and keeps it out of all debug output", async () => {
    const [scratch, api] = [makeScratch(), await startBotApi()];
    const given = { input: `${TOKEN}\r\n`, env: { DEBUG: "*", NODE_DEBUG: "fetch,undici,http,https,net" } };
    const command = startCommand(scratch, ["phone", "telegram", "--api-root", api.url], given);
    await until(() => LINK.test(command.stdout()), command.stderr);
    expect(command.stdout()).toMatch(/^https:/);
    await until(() => command.stderr().includes("press Start"));
    expect(command.stderr()).toContain("createConnection");
    expect(command.stderr()).not.toContain(TOKEN.split(":")[1]);
  });
});
