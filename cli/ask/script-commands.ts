// `confirm`, `choose` and `input`: one question, and its bare answer on stdout.
import { stripVTControlCharacters as withoutColour } from "node:util";
import { acknowledgeSoon } from "../../client/sidecar/asker.ts";
import { quoted } from "../../protocol/call/problems.ts";
import { OMISSIONS } from "../../protocol/omissions.ts";
import type { Start } from "../../protocol/schemas/call.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { forPerson } from "../../protocol/wire/errors.ts";
import { askingAs, type CommandRoute, openRoute } from "../command-route.ts";
import { ENDING_CODES, printResult } from "../exit.ts";
import { rethrowWithHowToWait } from "../how-to-wait.ts";
import { Interruption } from "../interruption.ts";
import { leaveScriptLine } from "./answer-line.ts";
import { readText } from "./read-text.ts";
import { bareAnswer } from "./script-answer.ts";
import { refused, type ScriptQuestion, scriptCall, tooLarge } from "./script-call.ts";

interface Flags {
  name?: string;
  /** In seconds. Zero is no limit. */
  timeout?: number;
  default?: string;
  multi?: boolean;
  secret?: boolean;
  value?: string;
  placeholder?: string;
  optional?: boolean;
}

/** A sidecar that has not kept the deadline by this long after it is frozen. */
const OVERDUE_MS = 1000;
const NO_AND_YES = ["No", "Yes"];
const CONFIRM_DEFAULTS = [/^(?:no?|false)$/i, /^(?:y|yes|true)$/i];

/** The sidecar counts down on every screen. The command also ends by itself, so that no fault can make it wait longer. */
async function askWithin(
  seconds: number,
  { asker }: CommandRoute,
  params: Params<"ask">,
  interrupted: AbortSignal,
): Promise<AskResult> {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), seconds * 1000 + OVERDUE_MS);
  const signal = AbortSignal.any([interrupted, giveUp.signal]);
  const asking = asker.ask({ ...params, deadline: Date.now() + seconds * 1000 }, signal);
  const { text, details } = await asking.finally(() => clearTimeout(timer));
  const isOverdue = details.ending === "interrupted" && giveUp.signal.aborted && !interrupted.aborted;
  return { text, details: isOverdue ? { ...details, ending: "timedOut" } : details };
}

/** Prints the answer and returns it, or sets the exit code that says why there is none. */
async function askBare(asked: ScriptQuestion, { name, timeout }: Flags, start: Start): Promise<string[]> {
  const question = withoutColour(asked.question);
  const call = scriptCall({ ...asked, question });
  const interruption = new Interruption();
  const route = await openRoute(interruption);
  try {
    const key = crypto.randomUUID();
    const params = { ...askingAs(route, name), key, arguments: call, omit: [...OMISSIONS], start: [start] };
    const { signal } = interruption;
    const asking = timeout ? askWithin(timeout, route, params, signal) : route.asker.ask(params, signal);
    const result = await asking.catch(rethrowForPerson);
    // stdout may be the terminal that the panel was on.
    await route.release();
    const { ending } = result.details;
    const lines = bareAnswer(result, asked.options);
    const isShown = leaveScriptLine(question, result.details, lines);
    if (lines.length === 0) process.exitCode = interruption.exitCodeOf(ending) || ENDING_CODES.declined;
    else if (!isShown) await printResult(lines.join("\n"));
    if (ending !== "interrupted") await acknowledgeSoon(route.asker, { key, origin: params.origin });
    return lines;
  } finally {
    await route.close();
  }
}

function rethrowForPerson(error: unknown): never {
  return rethrowWithHowToWait(forPerson(error));
}

async function optionsOnStdin(): Promise<string[]> {
  const reading = process.stdin.isTTY ? undefined : await readText(undefined);
  if (reading?.kind === "tooLarge") throw tooLarge();
  if (reading?.kind === "notText") throw refused(reading.message);
  const lines = withoutColour(reading?.text ?? "").split(/\r?\n/);
  const options = lines.filter((line) => line.trim() !== "");
  if (options.length === 0)
    throw refused("There are no options. Give them after the question, or on stdin, one a line.");
  return options;
}

export async function runConfirm(question: string, flags: Flags): Promise<void> {
  const { default: named = "no" } = flags;
  const option = CONFIRM_DEFAULTS.findIndex((words) => words.test(named));
  if (option < 0) throw refused(`--default ${quoted(named)} is neither yes nor no. Give one of the two.`);
  const [answer] = await askBare({ tab: "Confirm", question, options: NO_AND_YES }, flags, { option });
  if (answer === "No") process.exitCode = ENDING_CODES.declined;
}

/** No two options differ only in the space around them, such as the indent of `git branch`. */
function defaultAmong(options: string[], named: string): number {
  const wanted = withoutColour(named).trim();
  const index = options.findIndex((option) => option.trim() === wanted);
  if (index >= 0) return index;
  throw refused(`--default ${quoted(wanted)} is not one of the options. Give an option's whole text, or leave it out.`);
}

export async function runChoose(question: string, given: string[], flags: Flags): Promise<void> {
  const options = given.length > 0 ? given.map((option) => withoutColour(option)) : await optionsOnStdin();
  const option = flags.default === undefined ? undefined : defaultAmong(options, flags.default);
  await askBare({ tab: "Choose", question, options, multiSelect: flags.multi }, flags, { option });
}

export async function runInput(question: string, flags: Flags): Promise<void> {
  const { secret, optional, value, placeholder } = flags;
  const asked = { tab: "Input", question, secret, optional, placeholder: placeholder && withoutColour(placeholder) };
  await askBare(asked, flags, { text: value && withoutColour(value) });
}
