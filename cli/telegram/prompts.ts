// What `phone telegram` reads from the person: the bot's token, and whether approvals go to the chat.
import { createInterface } from "node:readline";
import { addAbortSignal } from "node:stream";
import { readText } from "../ask/read-text.ts";
import { say } from "../web/pairing-link.ts";
import type { PairedChat } from "./stored-chat.ts";

const BARE_TOKEN = /^\d+:[\w-]+$/;
/** In a line such as `TOKEN="…"`, or in @BotFather's whole message. */
const TOKEN_IN_TEXT = /\d{5,}:[\w-]{30,}/g;
const SHAPE = "A token is digits, a colon and about 35 more characters. @BotFather gives it after /newbot or /token.";
const HOW_TO_MAKE_A_BOT = [
  "Make a bot of your own, for ask-sidecar alone:",
  "1. In Telegram, open https://t.me/BotFather and send /newbot.",
  "2. Choose any name, and a username that ends in “bot”.",
  "3. Copy the token from its answer.",
];

export const hasKeyboard = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

const tokensIn = (text: string): string[] =>
  BARE_TOKEN.test(text.trim()) ? [text.trim()] : [...new Set(text.match(TOKEN_IN_TEXT))];

interface Prompt {
  prompt: string;
  isHidden?: true;
  signal: AbortSignal;
}

/** Reads lines until `take` gives a value. The rest of a paste is dropped, so that it answers nothing else. */
function readLines<Value>({ prompt, isHidden, signal }: Prompt, take: (line: string) => Value | undefined) {
  const output = isHidden ? undefined : process.stderr;
  const lines = createInterface({ input: process.stdin, output, prompt, terminal: true, historySize: 0, signal });
  return new Promise<Value>((resolve, reject) => {
    let value: Value | undefined;
    lines.on("line", (line) => {
      if (value !== undefined) return;
      value = take(line);
      if (value === undefined) lines.prompt();
      else lines.close();
    });
    lines.on("close", () => {
      if (isHidden || value === undefined) process.stderr.write("\n");
      if (value === undefined) reject(new Error("Nothing was changed."));
      else resolve(value);
    });
    // In raw mode Ctrl+C is only a key.
    lines.on("SIGINT", () => process.emit("SIGINT", "SIGINT") || lines.close());
    if (isHidden) process.stderr.write(prompt);
    else lines.prompt();
  });
}

function askForToken(stored: PairedChat | undefined, signal: AbortSignal): Promise<string> {
  for (const line of HOW_TO_MAKE_A_BOT) say(line);
  if (stored) say(`To keep @${stored.botName}, press Enter instead.`);
  const prompt = "Paste the token and press Enter (it stays hidden): ";
  let isFirstLine = true;
  return readLines({ prompt, isHidden: true, signal }, (line) => {
    const found = isFirstLine && line.trim() === "" ? stored?.token : tokensIn(line)[0];
    if (!found && isFirstLine) process.stderr.write(`\nThat line has no token. ${SHAPE}\n${prompt}`);
    isFirstLine = false;
    return found;
  });
}

/** From the file, or else from the terminal or stdin. No error quotes what was read. */
export async function readToken(file: string | undefined, stored: PairedChat | undefined, signal: AbortSignal) {
  if (file === undefined && process.stdin.isTTY) return askForToken(stored, signal);
  if (file?.match(TOKEN_IN_TEXT))
    throw new Error("--token-file takes the path of a file that holds the token. Leave it out to paste the token.");
  if (file === undefined) addAbortSignal(signal, process.stdin);
  const reading = await readText(file);
  if (reading.kind === "notText") throw new Error(reading.message);
  const [token, another] = reading.kind === "text" ? tokensIn(reading.text) : [];
  if (another) throw new Error(`${file ?? "stdin"} holds more than one token. Keep only the token of this bot.`);
  if (token) return token;
  if (file !== undefined) throw new Error(`${file} holds no bot's token. ${SHAPE}`);
  throw new Error(`stdin holds no bot's token. Run this in a terminal, or give --token-file FILE. ${SHAPE}`);
}

export function askAboutApprovals(signal: AbortSignal): Promise<boolean> {
  say("An approval or a plan shows an agent's commands and code, and lets whoever holds the phone allow them.");
  return readLines({ prompt: "Send approvals and plans to this chat too? [y/N] ", signal }, (line) =>
    /^\s*(y|yes)\s*$/i.test(line) ? true : /^\s*(n|no)?\s*$/i.test(line) ? false : undefined,
  );
}
