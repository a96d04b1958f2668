// The command line of `ask-sidecar phone`.
import type { Command } from "commander";
import { DEFAULT_PORT } from "../web/limits.ts";

const BOT_TOKEN = /\d+:[\w-]{20,}/;
const NO_TOKEN_HERE =
  "error: a bot's token does not belong on the command line, where other programs and your shell's history see it. " +
  "Run `ask-sidecar phone telegram` and paste it there, or name a file that holds it with --token-file.";

const hasToken = (): boolean => process.argv.slice(2).some((word) => BOT_TOKEN.test(word));
const phoneCommands = (): Promise<typeof import("./phone.ts")> => import("./phone.ts");

export function addPhoneCommands(program: Command): void {
  const phone = program
    .command("phone")
    .description("answer on your phone: set that up, or show its state")
    .option("--off", "undo the set-up; after `web` or `telegram`, only that one")
    .configureHelp({ showGlobalOptions: true })
    // Errors quote the word at fault.
    .configureOutput({ outputError: (text, write) => write(hasToken() ? `${NO_TOKEN_HERE}\n` : text) })
    .hook("preAction", (_, command) => {
      if (hasToken()) command.error(NO_TOKEN_HERE);
      if (command !== phone && phone.opts().off && Object.keys(command.opts()).length > 0)
        command.error("error: --off goes with no other flag");
    });
  const turnOff = async (way?: "web" | "telegram"): Promise<void> => (await phoneCommands()).runPhoneOff(way);

  phone.action(async ({ off }) => (off ? turnOff() : (await phoneCommands()).runPhone()));

  phone
    .command("web")
    .description("in the phone's browser, through Tailscale or your own tunnel; prints a link that pairs it")
    .option("--url <url>", "the page's address in front of your own tunnel or proxy, in place of Tailscale")
    .option("--port <port>", `the port that the page listens on; 0 picks a free one (default: ${DEFAULT_PORT})`)
    .action(async (flags) => (phone.opts().off ? turnOff("web") : (await phoneCommands()).runPhoneWeb(flags)));

  phone
    .command("telegram")
    .description("in a chat with your own Telegram bot, with no tunnel; Telegram can read what is sent")
    .option("--token-file <file>", "read the bot's token from this file")
    .option("--api-root <url>", "use this Bot API server")
    .option("--approvals", "also send commands and plans to allow; alone, it changes the chat that is paired")
    .option("--no-approvals", "only say that one waits")
    .action(async (flags) =>
      phone.opts().off ? turnOff("telegram") : (await phoneCommands()).runPhoneTelegram(flags),
    );
}
