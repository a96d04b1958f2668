import { describe, expect, test } from "vitest";
import { startBotApi, writePairedChat } from "../../support/bot-api.js";
import { scratchWith } from "../../support/pushes.js";
import { makeScratch } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { inShell, inTerminal, runCommand, startCommand } from "../command.js";
import { phone, runningService, serviceState, storedChat } from "./phone.js";

const LINK = /^https:\/\/t\.me\/\w+\?start=\S+$/m;

const flagsFor = (scratch, api) => ["--token-file", scratch.write("token.txt", api.token), "--api-root", api.url];

describe.runIf(process.platform === "linux")("phone telegram", () => {
  test("on a terminal, pairs a chat and ends with a test question; each way then goes off by itself", async () => {
    const [scratch, api] = [makeScratch(), await startBotApi()];
    const terminal = inTerminal(scratch, ["phone", "telegram", ...flagsFor(scratch, api), "--no-approvals"]);
    api.person.start(await until(() => LINK.exec(terminal.scrollback())?.[0], "the link"));
    await api.person.sees("This is a test.");
    await api.person.tap("Yes");
    await api.person.tap("Submit");
    await terminal.waitFor("Your answer has arrived.");
    expect((await terminal.exited).code).toBe(0);

    expect((await phone(scratch, "telegram", "--approvals")).stdout).toContain("Ada, with approvals");
    await phone(scratch, "web", "--url", "https://desk.example.net", "--port", "0");
    expect(await runCommand(scratch, ["service", "status"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\nPhone \(web\): https:.*\nPhone \(Telegram\): @my_asks_bot/),
    });
    expect((await phone(scratch, "web", "--off")).stdout).toContain("The service stays on.");
    expect(runningService(scratch).page).toBeUndefined();
    expect((await runCommand(scratch, ["doctor", "--notify"])).stdout).toMatch(/A test was sent.*Pushes +Telegram,/s);
    expect((await phone(scratch, "--off", "telegram")).stdout).toMatch(/token is deleted.*The service is off/s);
    expect([storedChat(scratch), serviceState(scratch)]).toEqual([undefined, undefined]);
    await until(() => !api.isPolled, "the end of the poll");
  });

  test("keeps the service from the bot while it pairs, and the former chat is served again after a kill", async () => {
    const [scratch, api] = [scratchWith({ afterSeconds: 0 }), await startBotApi()];
    const chat = writePairedChat(scratch, api);
    expect((await runCommand(scratch, ["service", "start"])).stdout).toContain("A push tells you");
    const pairing = startCommand(scratch, ["phone", "telegram", ...flagsFor(scratch, api)]);
    await until(() => LINK.test(pairing.stdout()), "the link");
    api.stranger.write("/start");
    await until(() => pairing.stderr().includes("without this link's code"), "the command's own poll");
    expect(api.calls.filter(({ refused }) => refused)).toEqual([]);
    pairing.kill();
    await pairing.exited;
    startCommand(scratch, ["confirm", "Deploy now?"]);
    await api.person.sees("Deploy now?");
    expect(storedChat(scratch)).toEqual(chat);

    expect((await phone(scratch, "--off")).stdout).toContain("The service stays on.");
    await until(() => !api.isPolled, "the end of the poll");
  });

  test("is offered in a plain prompt too, and Ctrl+C at the token changes nothing", async () => {
    const scratch = makeScratch();
    const terminal = inShell(scratch, "TERM=dumb ask_sidecar phone");
    await waitForPanel(terminal, /2\. In Telegram.*Your choice/s);
    terminal.type("2\r");
    await terminal.waitFor(/Telegram can read what is sent.*Paste the token/s);
    terminal.type("no token\r");
    await terminal.waitFor("That line has no token.");
    terminal.press("ctrl+c");
    await terminal.exited;
    expect(terminal.scrollback()).not.toContain("too soon");
    expect([storedChat(scratch), serviceState(scratch)]).toEqual([undefined, undefined]);
  });

  test("never repeats a token that was given as an argument", async () => {
    const [scratch, { token }] = [makeScratch(), await startBotApi()];
    for (const args of [[token], ["telegram", `--token=${token}`], ["telegram", "--token-file", token]]) {
      const { code, stdout, stderr } = await phone(scratch, ...args);
      expect([code, stdout]).toEqual([1, ""]);
      expect(stderr).toContain("does not belong on the command line");
      expect(stderr).not.toContain(token.split(":")[1]);
    }
  });
});
