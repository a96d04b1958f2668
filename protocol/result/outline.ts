// A stored result laid out as lines, for any screen to draw with or without styles. All of its text is cleaned.
import { areNumbered } from "../call/naming.ts";
import { waitKindOf } from "../call/queries.ts";
import { cleanLine, cleanText } from "../clean-text.ts";
import { MASK } from "../constants.ts";
import { offers } from "../omissions.ts";
import { plainLine } from "../rich-text/plain-text.ts";
import type { Option, Question } from "../schemas/call.ts";
import type { Answer, Details } from "../schemas/details.ts";

/** `unchosen` is whatever no person chose: a skip, a time-out, an auto answer, an ending other than a submit. */
export type Tone = "title" | "answer" | "chosen" | "unchosen" | "detail" | "faint";

export interface Phrase {
  text: string;
  tone: Tone;
  /** A model wrote it. What a user typed is never read as markup. */
  isRich: boolean;
}

/** `lead` is an indent and a mark, under whose end later lines hang. A `line` is a digest, and a `block` is whole. */
export type OutlineEntry = { lead: Phrase } & ({ kind: "line"; phrases: Phrase[] } | { kind: "block"; body: Phrase });

/** One line for each answer, with `questions` between its question and its notes, or `everything` that was shown and typed. */
export type OutlineDepth = "answers" | "questions" | "everything";

const STATUS: Partial<Record<Details["ending"], string>> = {
  timedOut: "Timed out",
  declined: "Declined",
  redirected: "Would rather chat",
  interrupted: "Interrupted",
  pending: "Left for later",
};

/** The agent may have had its answer in its own terminal, or may still be waiting there. */
const STATUS_OF_WAIT: typeof STATUS = { declined: "Dismissed", interrupted: "No longer waiting" };

const rich = (text: string, tone: Tone): Phrase => ({ text: cleanText(text), tone, isRich: true });
const literal = (text: string, tone: Tone): Phrase => ({ text: cleanText(text), tone, isRich: false });
const line = (lead: Phrase, phrases: Phrase[]): OutlineEntry => ({ kind: "line", lead, phrases });
const block = (lead: string, body: Phrase): OutlineEntry[] =>
  body.text ? [{ kind: "block", lead: literal(lead, body.tone), body }] : [];
const NO_LEAD = literal("", "answer");
const GAP = line(NO_LEAD, []);

const separated = (groups: Phrase[][], separator: Phrase): Phrase[] =>
  groups.filter(({ length }) => length > 0).flatMap((group, at) => (at > 0 ? [separator, ...group] : group));

const isGiven = ({ kind }: Answer): boolean => kind !== "unanswered";
export const isPartial = ({ answers }: Details): boolean => answers.some(isGiven) && !answers.every(isGiven);
export const isUnanswered = ({ answers }: Details): boolean => !answers.some(isGiven);
/** The person gave something and then declined, and its asker takes nothing but a submit. */
const isUnsent = (details: Details): boolean =>
  details.ending === "declined" &&
  !offers(details.questions[0], "partial") &&
  (!isUnanswered(details) || details.message !== undefined);
export const isByUser = (answer: Answer): boolean =>
  answer.source === "user" && isGiven(answer) && answer.kind !== "skipped";

const typedIn = ({ custom, secret }: Answer): string => (!custom ? "" : secret ? MASK : `“${custom}”`);
const namesOf = (images: Answer["images"] = []): string =>
  images.map(({ name }) => `[image: ${cleanLine(name)}]`).join(" ");

/** The options and the typed text. Nothing for an answer that is only images. */
export function choicePhrases(answer: Answer, tone: Tone): Phrase[] {
  const { kind, options, images } = answer;
  const typed = typedIn(answer);
  const isNumbered = areNumbered(options.map(({ label }) => label));
  const choices = options.map(({ number, label }) => [
    literal(isNumbered ? `${number}. ` : "", tone),
    rich(label, tone),
  ]);
  if (typed) choices.push([literal(typed, tone)]);
  if (choices.length > 0 || images?.length) return separated(choices, literal(", ", tone));
  return [literal(kind === "multi" ? "none of them" : kind === "skipped" ? "skipped" : "not answered", tone)];
}

/** A note names its option only where the answer has several. */
export function notePhrases({ options, custom, customNote }: Answer): Phrase[][] {
  const noted =
    (custom ?? customNote) === undefined ? options : [...options, { label: "typed text", note: customNote }];
  return noted.flatMap(({ label, note }) => {
    const name = noted.length > 1 ? [rich(label, "detail"), literal(": ", "detail")] : [];
    return note === undefined ? [] : [[...name, literal(note, "detail")]];
  });
}

function answerLine(answer: Answer, question: Question | undefined, extent: OutlineDepth): OutlineEntry {
  const { source, options, images, tab } = answer;
  // Among questions, an answer is bold so that the eye finds it.
  const tone = !isByUser(answer) ? "unchosen" : extent === "answers" ? "answer" : "title";
  const tabTone = isByUser(answer) && extent !== "everything" ? "detail" : tone;
  const flags = {
    user: [],
    timeout: [literal("[timed out]", tone)],
    auto: [literal("[auto: ", tone), rich(question?.reason ?? "", tone), literal("]", tone)],
  };
  const notes = extent !== "answers" ? [] : notePhrases(answer).map((note) => [literal("✎ ", "chosen"), ...note]);
  const said = [choicePhrases(answer, tone), images?.length ? [literal(namesOf(images), tone)] : [], flags[source]];
  const mark = isByUser(answer) ? "✓" : options.length > 0 ? "•" : "–";
  return line(literal(`${extent === "questions" ? "  " : ""}${mark} `, isByUser(answer) ? "chosen" : tone), [
    rich(tab, tabTone),
    literal(": ", tabTone),
    ...separated([...said, ...notes], literal("  ", tone)),
  ]);
}

/** The chosen option is bright, and the rest fade. */
function optionEntries(option: Option, number: number, answer: Answer, reason: string): OutlineEntry[] {
  const chosen = answer.options.find((each) => each.number === number);
  const lead = `  ${chosen ? "◉" : "○"} ${number}. `;
  const indent = " ".repeat(lead.length);
  const tone = !chosen ? "detail" : isByUser(answer) ? "chosen" : "unchosen";
  return [
    ...block(lead, rich(option.label + (option.recommended ? " ★" : ""), tone)),
    ...block(`${indent}✎ `, literal(chosen?.note ?? "", "answer")),
    ...block(`${indent}★ `, rich(reason, chosen ? "detail" : "faint")),
    ...block(indent, rich(option.description ?? "", chosen ? "detail" : "faint")),
    ...block(`${indent}│ `, rich(chosen?.preview ?? "", "detail")),
  ];
}

function everythingOn(answer: Answer, question: Question | undefined): OutlineEntry[] {
  const { options = [], reason = "" } = question ?? {};
  const recommended = options.findIndex((option) => option.recommended);
  const typed = typedIn(answer);
  return [
    answerLine(answer, question, "everything"),
    ...block("  ? ", rich(question?.question ?? "", "answer")),
    ...block("    ", rich(question?.context ?? "", "detail")),
    ...options.flatMap((option, at) => optionEntries(option, at + 1, answer, at === recommended ? reason : "")),
    ...block("  ★ ", rich(recommended < 0 ? reason : "", "detail")),
    ...block("  ◉ ", literal(typed, "chosen")),
    ...block(typed ? "    " : "  ◉ ", literal(namesOf(answer.images), "chosen")),
    ...block("    ✎ ", literal(answer.customNote ?? "", "answer")),
  ];
}

function digestOf(answer: Answer, question: Question | undefined, extent: OutlineDepth): OutlineEntry[] {
  const given = isGiven(answer) ? [answerLine(answer, question, extent)] : [];
  if (extent === "answers") return given;
  return [
    line(literal("? ", "detail"), [rich(question?.question ?? "", "detail")]),
    ...given,
    ...notePhrases(answer).map((note) => line(literal("    ✎ ", "chosen"), note)),
  ];
}

/** Our own screens are named by common nouns, such as "inbox", which need an article. */
export const answeredWhere = (screen: string): string =>
  `in ${["inbox", "terminal", "browser"].includes(screen) ? "the " : ""}${cleanLine(screen)}`;

/** Drops `answeredOn` if it names this screen, where it would go without saying. */
export const asSeenOn = (screen: string, details: Details): Details =>
  details.answeredOn === screen ? { ...details, answeredOn: undefined } : details;

function statusOf(details: Details): string {
  const { answers, ending } = details;
  const count = isPartial(details) ? ` · partial: ${answers.filter(isGiven).length} of ${answers.length} answered` : "";
  // "said" keeps the line from reading as if the chat were to be held on that screen.
  const joint = ending === "redirected" ? " · said " : " ";
  const where = details.answeredOn ? joint + answeredWhere(details.answeredOn) : "";
  const about = details.about !== undefined && answers.length > 1 ? ` about ${plainLine(details.about)}` : "";
  const rest = isUnsent(details) ? " · none of this was sent" : count;
  const status = (waitKindOf(details) ? STATUS_OF_WAIT : STATUS)[ending];
  return status ? status + about + where + rest : where && `Answered${where}`;
}

export function outlineOf(details: Details, wanted: OutlineDepth): OutlineEntry[] {
  const extent = details.ending === "pending" && wanted === "answers" ? "questions" : wanted;
  const { title = "", description = "", answers, questions, images } = details;
  const isWhole = extent === "everything";
  const entry = (lead: string, body: Phrase): OutlineEntry[] =>
    isWhole || !body.text ? block(lead, body) : [line(literal(lead, body.tone), [body])];
  const message = [details.message, namesOf(images)].filter(Boolean).join("  ");
  const sections = [
    [...entry("", rich(title, "title")), ...entry("", rich(isWhole ? description : "", "detail"))],
    ...answers.map((answer, at) => (isWhole ? everythingOn : digestOf)(answer, questions[at], extent)),
    [
      ...entry("✎ ", literal(message && `To the assistant: ${message}`, "answer")),
      ...entry("", literal(statusOf(details), details.ending === "submitted" ? "detail" : "unchosen")),
    ],
  ].filter(({ length }) => length > 0);
  return sections.flatMap((section, at) => (isWhole && at > 0 ? [GAP, ...section] : section));
}

/** What stands before an entry's later lines: its indent, and a bar if it has one. */
export const laterLead = (lead: string): string => lead.replace(/[^│]/g, " ");
