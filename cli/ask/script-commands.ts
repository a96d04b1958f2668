// `confirm`, `choose` and `input`: one question, and its bare answer on stdout.
import { OMISSIONS } from "../../protocol/omissions.ts";
import { summarise } from "../../protocol/result/summary.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import { forPerson } from "../../protocol/wire/errors.ts";
import { askingAs, openRoute } from "../command-route.ts";
import { complain, ENDING_CODES, printResult } from "../exit.ts";
import { Interruption } from "../interruption.ts";
import { readText } from "./read-text.ts";
import { bareAnswer } from "./script-answer.ts";
import { refused, type ScriptQuestion, scriptCall, tooLarge } from "./script-call.ts";

interface Flags {
  name?: string;
  multi?: boolean;
  secret?: boolean;
}

function explainUnused({ details }: AskResult): void {
  const said = summarise(details).map(({ text }) => `\n  ${text}`);
  complain(`This command takes only a bare answer, so nothing was printed. Run it again. It got:${said.join("")}`);
}

/** Prints the answer and returns it, or sets the exit code that says why there is none. */
async function askBare(asked: ScriptQuestion, name: string | undefined): Promise<string[]> {
  const call = scriptCall(asked);
  const interruption = new Interruption();
  const route = await openRoute(interruption).catch(rethrowForPerson);
  try {
    const params = { ...askingAs(route, name), arguments: call, omit: [...OMISSIONS] };
    const result = await route.asker.ask(params, interruption.signal).catch(rethrowForPerson);
    // stdout may be the terminal that the panel was on.
    await route.release();
    const { ending } = result.details;
    const lines = bareAnswer(result, asked.options);
    if (lines.length > 0) await printResult(lines.join("\n"));
    else process.exitCode = interruption.exitCodeOf(ending) || ENDING_CODES.declined;
    if (lines.length === 0 && (ending === "submitted" || ending === "redirected")) explainUnused(result);
    return lines;
  } finally {
    await route.close();
  }
}

function rethrowForPerson(error: unknown): never {
  throw forPerson(error);
}

async function optionsOnStdin(): Promise<string[]> {
  const reading = process.stdin.isTTY ? undefined : await readText(undefined);
  if (reading?.kind === "tooLarge") throw tooLarge();
  if (reading?.kind === "notText") throw refused(reading.message);
  const options = reading?.text.split(/\r?\n/).filter((line) => line.trim() !== "") ?? [];
  if (options.length === 0)
    throw refused("There are no options. Give them after the question, or on stdin, one a line.");
  return options;
}

export async function runConfirm(question: string, { name }: Flags): Promise<void> {
  // Every screen of every release starts on the first option, so No needs no badge to get the cursor.
  const [answer] = await askBare({ tab: "Confirm", question, options: ["No", "Yes"] }, name);
  if (answer === "No") process.exitCode = ENDING_CODES.declined;
}

export async function runChoose(question: string, given: string[], { name, multi }: Flags): Promise<void> {
  const options = given.length > 0 ? given : await optionsOnStdin();
  await askBare({ tab: "Choose", question, options, multiSelect: multi }, name);
}

export async function runInput(question: string, { name, secret }: Flags): Promise<void> {
  await askBare({ tab: "Input", question, secret }, name);
}
