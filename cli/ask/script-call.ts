// A script's words as a call. The reader of calls repairs what a model wrote, and screens read its marks. A script
// means every character, so words that either would change are sent as code, which both leave alone. Pure.
import { appearance, isVisible } from "../../protocol/call/labels.ts";
import { isReadAsWritten } from "../../protocol/call/options.ts";
import { quoted } from "../../protocol/call/problems.ts";
import { readCall } from "../../protocol/call/read-call.ts";
import { jsonBytes } from "../../protocol/call/size.ts";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import { blocksOf } from "../../protocol/rich-text/blocks.ts";
import { plainText } from "../../protocol/rich-text/plain-text.ts";
import { runsOnOneLine } from "../../protocol/rich-text/runs.ts";
import type { Call, Option, Question } from "../../protocol/schemas/call.ts";
import { failure } from "../../protocol/wire/errors.ts";

export interface ScriptQuestion {
  tab: string;
  question: string;
  /** None for a text question. */
  options?: string[];
  multiSelect?: boolean;
  secret?: boolean;
  placeholder?: string;
  /** A text question may be left empty. */
  optional?: boolean;
}

export const refused = (message: string): Error => failure("refused", message);

const NARROW = "Narrow the list first, such as with grep or head.";

export const tooLarge = (): Error => refused(`The question and its options are over 1 MiB. ${NARROW}`);

function asRead(question: string): Question | undefined {
  const reading = readCall({ question });
  return reading.kind === "call" ? reading.call.questions[0] : undefined;
}

/** The question's text for the call. Inline code is left as it is, since showing it as code loses no character. */
function questionFor(given: string): string {
  const question = cleanText(given).trim();
  if (!isVisible(question)) throw refused('The question is empty. Give its text first, such as "Deploy now?".');
  if (asRead(question)?.question === question && plainText(question) === question) return question;
  const longestTicks = (question.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longestTicks + 1);
  return `${fence}\n${question}\n${fence}`;
}

function isShownAs(label: string, wanted: string): boolean {
  const { runs } = runsOnOneLine(blocksOf(label), Number.POSITIVE_INFINITY);
  return isReadAsWritten(label) && runs.map(({ text }) => text).join("") === wanted;
}

function optionFor(given: string, index: number): Option {
  const name = `Option ${index + 1} (${quoted(given)})`;
  if (given.includes("\n") || cleanText(given) !== given) {
    throw refused(`${name} has a line break or another control character. Give it as one plain line.`);
  }
  if (!isVisible(given)) throw refused(`Option ${index + 1} is empty. Leave it out, or give it a text.`);
  const line = cleanLine(given);
  const label = [line, `\`${line}\``, `\`\`${line}\`\``, `\`\` ${line} \`\``, `\`\`\` ${line} \`\`\``].find((each) =>
    isShownAs(each, line),
  );
  if (label !== undefined) return { label };
  throw refused(`${name} can't be shown as it is written. Take out its "(recommended)" or its backticks.`);
}

function optionsFor(given: string[]): Option[] {
  if (given.length > LIMITS.options) throw refused(`There are more than ${LIMITS.options} options. ${NARROW}`);
  const options = given.map(optionFor);
  const indexOfLook = new Map<string, number>();
  for (const [index, option] of given.entries()) {
    const look = appearance(cleanLine(option));
    const twin = indexOfLook.get(look);
    indexOfLook.set(look, index);
    if (twin === undefined) continue;
    throw refused(`Options ${twin + 1} and ${index + 1} both read ${quoted(look)}. Remove one, such as with sort -u.`);
  }
  return options;
}

/** The call has `requiresHuman`, so that neither auto mode nor a time-out picks an answer. */
export function scriptCall({ question, options = [], optional, ...rest }: ScriptQuestion): Call {
  if (jsonBytes([question, options], LIMITS.callBytes) > LIMITS.callBytes) throw tooLarge();
  const asked = { ...rest, question: questionFor(question), options: optionsFor(options), required: !optional };
  const reading = readCall({ questions: [asked], requiresHuman: true });
  if (reading.kind === "call") return reading.call;
  throw refused(`This can't be asked. ${reading.firstCause} Shorten or reword the question and its options.`);
}
