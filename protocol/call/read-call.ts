import { LIMITS } from "../constants.ts";
import { defined } from "../plain-data.ts";
import type { Call, Question } from "../schemas/call.ts";
import { refusal } from "../wire/errors.ts";
import { Fields } from "./fields.ts";
import { decoded, type Found, isContainer, itemsOf } from "./garbled-shapes.ts";
import { appearance, isVisible, onOneLine } from "./labels.ts";
import { Problems, type Refusal } from "./problems.ts";
import { isSecret, joined, readQuestion, readWording, type UntabbedQuestion } from "./question.ts";
import { type Repairs, repairsFor } from "./repairs.ts";
import { jsonBytes, READ_CALL_BYTES } from "./size.ts";
import type { Meaning } from "./spellings.ts";
import { withUniqueTabs } from "./tabs.ts";

export type CallReading = { kind: "call"; call: Call } | Refusal;

const EXAMPLE = '{"questions":[{"question":"…","tab":"…","options":[{"label":"…"}]}]}';
const TOO_LARGE = `The call is over ${LIMITS.callBytes / 1024 / 1024} MiB.`;
const SIGNS_OF_A_QUESTION: Meaning[] = ["question", "prompt", "header", "lastResortQuestion", "title", "options"];

function callFields(raw: unknown, problems: Problems, repairs: Repairs): Fields | undefined {
  const root = decoded({ value: raw, path: "" }, problems);
  if (!root) return undefined;
  const fields = Fields.outer(
    Array.isArray(root.value) ? { value: { questions: root.value }, path: "" } : root,
    problems,
    repairs,
  );
  const [wrapper] = fields.all("wrapper");
  if (!wrapper || fields.has("questions") || SIGNS_OF_A_QUESTION.some((sign) => fields.has(sign))) return fields;
  const wrapped = decoded(wrapper, problems);
  return wrapped && Fields.outer({ ...wrapped, path: "" }, problems, repairs);
}

/** The call itself is the one question when it lists none. A question whose JSON is broken is left out. */
function questionFields(call: Fields, problems: Problems, repairs: Repairs): Fields[] {
  const misnamed = call.all("question").filter(({ value }) => isContainer(value));
  const [found] = [...call.all("questions"), ...misnamed];
  const list = found && decoded(found, problems);
  if (found && !list) return [];
  const items = list ? itemsOf(list, "questions", LIMITS.questions, problems) : [];
  // Beside an empty list, a `title` or `text` is a heading or a remark.
  const signs: Meaning[] = found ? ["question"] : SIGNS_OF_A_QUESTION;
  if (items.length === 0 && signs.some((sign) => call.has(sign))) return [call];
  if (items.length === 0)
    problems.add("questions", "There is nothing to ask.", `Send at least one question: ${EXAMPLE}`);
  return items.flatMap((item) => {
    const question = decoded(item, problems);
    if (!question) return [];
    const object: Found = typeof question.value === "string" ? { ...item, value: { question: item.value } } : question;
    return [Fields.outer(object, problems, repairs)];
  });
}

function readQuestions(call: Fields, objects: Fields[], problems: Problems, repairs: Repairs): UntabbedQuestion[] {
  const firstPathOf = new Map<string, string>();
  // `secret` on the call holds for every question, which is the safe reading.
  const allAreSecret = !objects.includes(call) && isSecret(call);
  return objects.map((fields) => {
    const question = readQuestion(fields, objects.length === 1 ? call : undefined, problems, repairs);
    const wording = `${appearance(question.question)}\n${appearance(question.context ?? "")}`;
    const twin = firstPathOf.get(wording);
    if (twin === undefined) firstPathOf.set(wording, fields.path);
    else if (question.question) problems.add(fields.path, `This question repeats ${twin}.`, "Reword or remove one.");
    return allAreSecret ? { ...question, secret: true } : question;
  });
}

/** Zero and less are the usual ways to say "no time-out". */
function readTimeout(call: Fields, problems: Problems): number | undefined {
  const [found] = call.all("timeoutSeconds");
  if (!found) return undefined;
  const text = isContainer(found.value) ? "a container" : String(found.value).trim();
  const seconds = /^(?:null|none|false)$/i.test(text) ? 0 : Number(text.replace(/(?<=\d) ?s(?:ec(?:ond)?s?)?$/, ""));
  if (Number.isNaN(seconds)) problems.add(found.path, "This is not a number.", "Send the seconds, or leave it out.");
  return seconds > 0 && Number.isFinite(seconds) ? seconds : undefined;
}

/** Waiting is the safe reading, so the call or else every question must say otherwise, and nothing may be in doubt. */
function readWait(call: Fields, questions: Fields[]): false | undefined {
  const said = (fields: Fields): boolean[] => [
    ...fields.flagsOr("wait", true),
    ...fields.flagsOr("noWait", false).map((flag) => !flag),
  ];
  const [ofCall, ofQuestions] = [said(call), questions.map(said)];
  const isSaid = ofCall.length > 0 || ofQuestions.every(({ length }) => length > 0);
  return isSaid && ![ofCall, ...ofQuestions].flat().includes(true) ? false : undefined;
}

/** A call that is itself the one question has that question's context, and a title only if the question left it unused. */
function readHeading(
  call: Fields,
  itself: UntabbedQuestion | undefined,
  repairs: Repairs,
): Pick<Call, "title" | "description"> {
  const isUsed = (text: string): boolean =>
    itself?.tab === onOneLine(text) || itself?.question === repairs.withLineBreaks(text);
  const title = call.scalarTexts("callTitle").find((text) => isVisible(text) && !isUsed(text));
  const description = itself ? undefined : joined(call.scalarTexts("callDescription").filter(isVisible), repairs);
  return { title: title && onOneLine(title), description };
}

function read(raw: unknown, problems: Problems): Call | undefined {
  const repairs = repairsFor(raw);
  const call = callFields(raw, problems, repairs);
  if (!call) return undefined;
  const objects = questionFields(call, problems, repairs);
  const questions = readQuestions(call, objects, problems, repairs);
  const options = questions.reduce((count, question) => count + question.options.length, 0);
  if (options > LIMITS.options) {
    problems.add("questions", `There are ${options} options in all.`, `Send at most ${LIMITS.options} in one call.`);
  }
  return defined<Call>({
    ...readHeading(call, objects.includes(call) ? questions[0] : undefined, repairs),
    questions: withUniqueTabs(questions),
    timeoutSeconds: readTimeout(call, problems),
    // `requiresHuman` on one question holds for the whole call, which is the safe reading.
    requiresHuman:
      [...new Set([call, ...objects])].filter((each) => each.flag("requiresHuman")).length > 0 || undefined,
    wait: readWait(call, objects),
  });
}

/** Reads a model's call in any spelling that has one clear meaning, or lists all that is wrong with it. */
export function readCall(raw: unknown): CallReading {
  const problems = new Problems();
  const bytes = typeof raw === "string" ? Buffer.byteLength(raw) : jsonBytes(raw, READ_CALL_BYTES);
  const call = bytes > READ_CALL_BYTES ? undefined : read(raw, problems);
  // What was read is shallow, so it can be measured the quick way.
  const readBytes = Buffer.byteLength(JSON.stringify(call ?? null));
  if (readBytes > READ_CALL_BYTES || (bytes > LIMITS.callBytes && readBytes !== bytes)) {
    problems.add("", TOO_LARGE, "Shorten its previews and descriptions.");
  }
  return call && problems.count === 0 ? { kind: "call", call } : problems.refusal();
}

/**
 * The tab and text of each question that has one so far, as `readCall` gives them. It reads no option and judges
 * nothing, so it is cheap enough for every redraw of a call that is still arriving.
 */
export function readOutline(raw: unknown): Pick<Question, "tab" | "question">[] {
  const ignored = new Problems();
  const repairs = repairsFor(raw);
  const call = callFields(raw, ignored, repairs);
  const wordings = call ? questionFields(call, ignored, repairs).map((fields) => readWording(fields, repairs)) : [];
  return withUniqueTabs(wordings).flatMap(({ tab, question }) => (question ? [{ tab, question }] : []));
}

/** The call as read. Throws the refusal that its asker gets instead. */
export function readOrRefuse(raw: unknown): Call {
  const reading = readCall(raw);
  if (reading.kind === "refused") throw refusal(reading.problems);
  return reading.call;
}
