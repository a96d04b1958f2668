// A stored result in words, for the transcript, the history, the inbox and Review. All of it is cleaned.
import { cleanLine, cleanText, clip } from "../clean-text.ts";
import type { Origin, Question } from "../schemas/call.ts";
import type { Answer, Details, Ending } from "../schemas/details.ts";

/** A longer name would push what was asked off the line. */
const NAME_CHARACTERS = 48;

export interface SummaryLine {
  /** `unchosen` is whatever no person chose: a skip, a time-out, an auto answer, an ending other than a submit. */
  tone: "answer" | "unchosen" | "detail";
  text: string;
}

export function choicesIn({ kind, options, custom }: Answer): string {
  const parts = options.map(({ number, label }) => `${number}. ${cleanLine(label)}`);
  if (custom !== undefined) parts.push(`“${cleanText(custom)}”`);
  if (parts.length > 0) return parts.join(", ");
  return kind === "multi" ? "none of them" : kind === "skipped" ? "skipped" : "not answered";
}

/** A note names its option only where the answer has several. */
export function notesIn({ options, custom, customNote }: Answer): string[] {
  const noted = custom === undefined ? options : [...options, { label: "typed text", note: customNote }];
  return noted.flatMap(({ label, note }) =>
    note === undefined ? [] : [noted.length > 1 ? `${cleanLine(label)}: ${cleanText(note)}` : cleanText(note)],
  );
}

export function askerIn(origin: Origin | undefined): string | undefined {
  const name = clip(cleanLine(origin?.name ?? ""), NAME_CHARACTERS);
  const cwd = cleanLine(origin?.cwd ?? "");
  return name && cwd ? `${name} (${cwd})` : name || cwd || undefined;
}

const isGiven = ({ kind }: Answer): boolean => kind !== "unanswered";

const ENDINGS: Record<Ending, { tag: string; status?: string }> = {
  submitted: { tag: "user" },
  auto: { tag: "auto" },
  timedOut: { tag: "timeout", status: "Timed out" },
  declined: { tag: "declined", status: "Declined" },
  redirected: { tag: "chat", status: "Would rather chat" },
  interrupted: { tag: "interrupted", status: "Interrupted" },
};

const BY_THE_PERSON: (Ending | undefined)[] = ["submitted", "declined", "redirected"];

/** It closed by itself, perhaps under someone who was answering it. */
export const isWithdrawal = (ending: Ending | undefined): boolean => !BY_THE_PERSON.includes(ending);

export const whatHappened = (ending: Ending | undefined): string =>
  ending === "timedOut" ? "The question timed out." : "The question was withdrawn.";

const isPartial = ({ answers }: Details): boolean => answers.some(isGiven) && !answers.every(isGiven);

export const tagsOf = (details: Details): string =>
  `[${ENDINGS[details.ending].tag}]${isPartial(details) ? " [partial]" : ""}`;

function answerLine(answer: Answer, question: Question | undefined, notes: string[]): SummaryLine {
  const chosen = answer.source === "user" && isGiven(answer) && answer.kind !== "skipped";
  const flags = { user: [], timeout: ["[timed out]"], auto: [`[auto: ${cleanLine(question?.reason ?? "")}]`] };
  const mark = chosen ? "✓" : answer.options.length > 0 ? "•" : "–";
  const parts = [`${mark} ${cleanLine(answer.tab)}: ${choicesIn(answer)}`, ...flags[answer.source], ...notes];
  return { tone: chosen ? "answer" : "unchosen", text: parts.join("  ") };
}

const detail = (text: string, indent: string): SummaryLine => ({
  tone: "detail",
  text: cleanText(text).replace(/^/gm, indent),
});

function everythingOn(answer: Answer, question: Question | undefined): SummaryLine[] {
  const options = (question?.options ?? []).flatMap(({ label, description, recommended }, index) => {
    const chosen = answer.options.find(({ number }) => number === index + 1);
    const line = `${chosen ? "◉" : "○"} ${index + 1}. ${label}${recommended ? " ★" : ""}`;
    return [
      detail(description ? `${line}: ${description}` : line, "  "),
      ...(chosen?.preview ? [detail(chosen.preview, "       ")] : []),
    ];
  });
  const about = [question?.question, question?.context].flatMap((text) => (text ? [detail(text, "  ")] : []));
  const after = [...(question?.reason ? [`★ ${question.reason}`] : []), ...notesIn(answer).map((note) => `✎ ${note}`)];
  return [answerLine(answer, question, []), ...about, ...options, ...after.map((text) => detail(text, "  "))];
}

/** One line for each answer, with `questions` under its question. Only with `everything` may a line hold breaks. */
export function summarise(details: Details, extent: "answers" | "questions" | "everything" = "answers"): SummaryLine[] {
  const expanded = extent === "everything";
  const { answers, questions, message, ending } = details;
  const lines = answers.flatMap((answer, index) => {
    if (expanded) return everythingOn(answer, questions[index]);
    const notes = notesIn(answer).map((note) => `✎ ${note}`);
    const asked = extent === "questions" ? [detail(`? ${questions[index]?.question ?? ""}`, "")] : [];
    return isGiven(answer) ? [...asked, answerLine(answer, questions[index], notes)] : asked;
  });
  if (message) lines.push({ tone: "answer", text: `✎ To the assistant: ${cleanText(message)}` });
  const { status } = ENDINGS[ending];
  const count = isPartial(details) ? ` · partial: ${answers.filter(isGiven).length} of ${answers.length} answered` : "";
  if (status) lines.push({ tone: "unchosen", text: `${status}${count}` });
  return expanded ? lines : lines.map(({ tone, text }) => ({ tone, text: cleanLine(text) }));
}
