import { readOrRefuse } from "../../protocol/call/read-call.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import { messageOf, refusal } from "../../protocol/wire/errors.ts";
import { readText } from "./read-text.ts";

const refused = (message: string): Error => refusal([{ path: "", message }]);

function parsed(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refused(`${source} is not valid JSON (${messageOf(error)}). JSON has no comments or trailing commas.`);
  }
}

/** The call in a file, or on stdin. It is read here so that a bad one is refused even with nobody to ask. */
export async function readCallFile(file: string | undefined): Promise<Call> {
  if (file === undefined && process.stdin.isTTY) {
    throw new Error("No call was given. Name a JSON file, or pipe one in. See `ask-sidecar ask --help`.");
  }
  const source = file ?? "stdin";
  const reading = await readText(file);
  if (reading.kind === "tooLarge") throw refused("The call is over 1 MiB. Shorten it, or split it into several calls.");
  if (reading.kind === "notText") throw refused(reading.message);
  const { text } = reading;
  if (text.trim() === "") throw refused(`${source} is empty. Give a call such as {"question":"Deploy now?"}.`);
  return readOrRefuse(parsed(text, source));
}
