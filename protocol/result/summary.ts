// A stored result in plain words, for notices, lists and Review. All of it is cleaned.
import { cleanLine, clip } from "../clean-text.ts";
import { plainLabel, plainText } from "../rich-text/plain-text.ts";
import type { Origin } from "../schemas/call.ts";
import type { Answer, Details, Ending } from "../schemas/details.ts";
import type { Closing } from "../schemas/waiting.ts";
import {
  answeredWhere,
  choicePhrases,
  isPartial,
  laterLead,
  notePhrases,
  type OutlineDepth,
  type OutlineEntry,
  outlineOf,
  type Phrase,
  type Tone,
} from "./outline.ts";

/** A longer name would push what was asked off the line. */
const NAME_CHARACTERS = 48;

const wordsOf = (phrases: Phrase[]): string =>
  phrases.map(({ text, isRich }) => (isRich ? plainLabel(text) : text)).join("");

/** Images are only counted, and only where there is nothing else. */
export function choicesIn(answer: Answer): string {
  const phrases = choicePhrases(answer, "answer");
  const images = answer.images?.length;
  return phrases.length > 0 ? wordsOf(phrases) : images === 1 ? "an image" : `${images} images`;
}

export const notesIn = (answer: Answer): string[] => notePhrases(answer).map(wordsOf);

/** A screen's name, in the form that `answeredOn` stores. */
export const screenNameOf = (given: string): string => clip(cleanLine(given), NAME_CHARACTERS);

/** An agent's name with its session's title, cut so that `askerIn` keeps the closing quote. */
export function withTitle(agent: string, title = ""): string {
  const shown = clip(cleanLine(title), NAME_CHARACTERS - agent.length - 3);
  return shown ? `${agent} “${shown}”` : agent;
}

export const withoutTitle = (name: string): string => cleanLine(name.split(" “", 1).join());

export function askerIn(origin: Origin | undefined): string | undefined {
  const name = clip(cleanLine(origin?.name ?? ""), NAME_CHARACTERS);
  const cwd = cleanLine(origin?.cwd ?? "");
  return name && cwd ? `${name} (${cwd})` : name || cwd || undefined;
}

/** Ends a sentence about what an ending other than a submit sends. */
export const butNoSecret = ({ questions = [] }: { questions?: { secret?: boolean }[] }): string =>
  questions.some(({ secret }) => secret) ? ", but no secret" : "";

const BY_THE_PERSON: (Ending | undefined)[] = ["submitted", "declined", "redirected"];

/** The question closed by itself or on another screen, perhaps under someone who was answering it here. */
export const isWithdrawal = ({ ending, answeredOn, pending, byItself }: Closing): boolean =>
  answeredOn !== undefined || byItself === true || !(pending || BY_THE_PERSON.includes(ending));

export function whatHappened({ ending, answeredOn, pending }: Closing): string {
  if (pending) return `The question was left for later${answeredOn ? ` ${answeredWhere(answeredOn)}` : ""}.`;
  if (answeredOn === undefined)
    return ending === "timedOut" ? "The question timed out." : "The question was withdrawn.";
  return `The question was ${ending === "declined" ? "declined" : "answered"} ${answeredWhere(answeredOn)}.`;
}

const TAGS: Record<Details["ending"], string> = {
  submitted: "user",
  auto: "auto",
  timedOut: "timeout",
  declined: "declined",
  redirected: "chat",
  interrupted: "interrupted",
  pending: "pending",
};

export const tagsOf = (details: Details): string =>
  `[${TAGS[details.ending]}]${isPartial(details) ? " [partial]" : ""}`;

function entryText(entry: OutlineEntry): string {
  const lead = entry.lead.text;
  if (entry.kind === "line") return lead + cleanLine(wordsOf(entry.phrases));
  const { text, isRich } = entry.body;
  return lead + (isRich ? plainText(text) : text).replaceAll("\n", `\n${laterLead(lead)}`);
}

/** The outline without styles. Only with `everything` may a text hold line breaks. */
export const summarise = (details: Details, extent: OutlineDepth = "answers"): { tone: Tone; text: string }[] =>
  outlineOf(details, extent).map((entry) => ({ tone: entry.lead.tone, text: entryText(entry) }));
