// A past questionnaire as Markdown that also reads well raw. Every line begins with words or marks from this file.
import { cleanLine, cleanText, paragraphs } from "../../protocol/clean-text.ts";
import { offers } from "../../protocol/omissions.ts";
import { missedSentences, shortId, unsentTexts } from "../../protocol/result/missed-words.ts";
import { answeredWhere } from "../../protocol/result/outline.ts";
import { askerIn, choicesIn, notesIn } from "../../protocol/result/summary.ts";
import { plainLine, plainText } from "../../protocol/rich-text/plain-text.ts";
import type { Answer, Details, Image } from "../../protocol/schemas/details.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";
import { code, fenced, inline } from "./inert-text.ts";

/** Each ending, in words that make sense to a reader who was not there. */
const ENDINGS: Record<Details["ending"], string> = {
  submitted: "Answered",
  declined: "Declined",
  redirected: "Set aside for a chat",
  timedOut: "Timed out",
  auto: "Left to auto mode",
  interrupted: "Interrupted",
  pending: "Left for later",
};
const NOT_CHOSEN = { timeout: "Timed out", auto: "Auto mode" };

const timeOf = (askedAt: number): string =>
  new Date(askedAt).toLocaleString("sv", {
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });

function item(label: string, text: string): string {
  if (!text.trim().includes("\n")) return `- ${label}: ${inline(text)}`;
  return `- ${label}:\n${fenced(text).replace(/^(?=.)/gm, "  ")}`;
}

const imageItems = (images: Image[] = []): string[] => images.map(({ name }) => item("Image", cleanLine(name)));

/** Whether the choices never reached the asker. An asker that takes no partial result gets them only on a submit. */
const isUnsent = ({ ending, questions }: Details): boolean =>
  ending === "interrupted" || (ending !== "submitted" && !offers(questions[0], "partial"));

function choiceItem(answer: Answer, label: string): string {
  const { kind, source, options } = answer;
  if (source === "user") {
    if (kind === "unanswered") return "- *Not answered.*";
    return kind === "skipped" ? "- *Skipped.*" : item(label, choicesIn(answer));
  }
  const mark = `*${NOT_CHOSEN[source]}, so no person chose.*`;
  return options.length > 0 ? item(`${mark} Default`, choicesIn(answer)) : `- ${mark}`;
}

function answerSection(answer: Answer, question: string, label: string): string {
  const [first = "", ...rest] = plainText(cleanText(question)).trim().split("\n");
  const notes = notesIn(answer).map((note) => item("Note", note));
  return paragraphs(
    `**${inline(first) || "Question"}**`,
    rest.length > 0 && fenced(rest.join("\n")),
    [choiceItem(answer, label), ...notes, ...imageItems(answer.images)].join("\n"),
  );
}

function messageSection({ message, images }: Details): string {
  const items = [...(message ? [item("Note", cleanText(message))] : []), ...imageItems(images)];
  return items.length > 0 ? paragraphs("**To the assistant**", items.join("\n")) : "";
}

function bylineOf({ asker, details, isNotTaken, missed }: PastQuestionnaire): string {
  const name = askerIn({ name: asker?.name });
  const folder = cleanLine(withTilde(asker?.cwd ?? ""));
  const by = (name ? ` by ${inline(name)}` : "") + (folder ? ` from ${code(folder)}` : "");
  const { ending, answeredOn } = details;
  const where = answeredOn ? ` ${inline(answeredWhere(answeredOn))}` : "";
  const ended = ending === "submitted" ? where && ENDINGS[ending] : `*${ENDINGS[ending]}*`;
  // The reason why it was missed says more than these marks.
  const marks = missed ? [] : [ended && `${ended}${where}.`, isNotTaken && "*Its asker did not take the answer.*"];
  return [by && `Asked${by}.`, ...marks].filter(Boolean).join(" ");
}

/** The fence has no indent, so that the text can be copied as it was typed. */
const unsentSections = (past: PastQuestionnaire): string[] =>
  unsentTexts(past).map(({ label, text }) => `Not sent: ${inline(label)}\n\n${fenced(text)}`);

export function markdownOf(past: PastQuestionnaire): string {
  const { askedAt, details } = past;
  const title = inline(plainLine(cleanText(details.title ?? "")));
  const label = isUnsent(details) ? "Chosen, and not sent" : "Answer";
  return paragraphs(
    `### ${timeOf(askedAt)}${title && ` · ${title}`}`,
    bylineOf(past),
    past.missed && `Missed, with the id ${code(shortId(past))}. ${inline(missedSentences(past))}`,
    ...details.answers.map((answer, at) => answerSection(answer, details.questions[at]?.question ?? "", label)),
    messageSection(details),
    ...unsentSections(past),
  );
}
