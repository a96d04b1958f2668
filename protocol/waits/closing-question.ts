// Whether an agent's closing message asks the person something. A miss leaves an agent waiting unseen, and a false
// alarm rings a phone. docs/contributing/closing-questions.md has both counts, so measure again after a change here.
import { masked } from "../call/code-spans.ts";
import { blocksOf, type Prose } from "../rich-text/blocks.ts";
import type { InlineSpan } from "../rich-text/spans.ts";

interface Line {
  kind: Prose["kind"];
  text: string;
}

/** An earlier question is taken for a part of the explanation. Options, headings and code are not counted. */
const CLOSING_PARAGRAPHS = 3;
/** An option that is not written as an item of a list. */
const OPTION = /^(?:Option )?[A-Z\d][).:] /;

/** Code and quotations are not the agent's own words. No body holds its opening mark, which keeps the search linear. */
const QUOTED = /^>.*|`[^`]*`|"[^"]*"|“[^“”]*”|「[^「」]*」|«[^«»]*»/g;
/** A mark within a URL or before a small letter ends no sentence. Full-width marks have no space after them. */
const SENTENCE_END = /[.!?؟][)*_]{0,3}(?= +[^\p{Ll} ]|$)|[。！？]/gu;
const QUESTION_MARK = /[?？؟][)*_]{0,3}$/;
/** A request for an answer that has no question mark, as before a list of options or a command. */
const REQUEST =
  /^(?:(?:would|do|can|could) you|(?:should|shall) I|want me to|please (?:confirm|choose|pick|provide|share|paste|send|tell me)|(?:let me know|tell me) (?:which|how you|what you)|(?:pick|choose) (?:one|an?)|reply with|I need (?:you|your)|(?:waiting for|awaiting) your)\b/i;
const COURTESY = /^(?:is there |do you need |need )?anything else(?:\?|.*\bhelp\b)/i;
const OWN_ANSWER = /^(?:yes|no|because)[,.! ]/i;

const textOf = (spans: Iterable<InlineSpan>): string =>
  Array.from(spans, (span) =>
    "spans" in span ? textOf(span.spans) : span.kind === "code" ? `\`${span.text}\`` : span.text,
  ).join("");

/** The lines of prose at the end of the message, without code and tables. */
function closingLinesOf(message: string): Line[] {
  const lines: Line[] = [];
  for (const block of blocksOf(message.trim())) {
    if (!("spans" in block)) continue;
    const text = textOf(block.spans).trim();
    if (/\p{L}/u.test(text)) lines.push({ kind: OPTION.test(text) ? "item" : block.kind, text });
  }
  const paragraphs = lines.flatMap(({ kind }, at) => (kind === "paragraph" ? [at] : []));
  return lines.slice((paragraphs.at(-CLOSING_PARAGRAPHS - 1) ?? -1) + 1);
}

function questionsIn({ text }: Line): string[] {
  const own = text.replace(QUOTED, masked);
  const ends = [...Array.from(own.matchAll(SENTENCE_END), (end) => end.index + end[0].length), own.length];
  return ends.flatMap((end, at) => {
    const start = ends[at - 1] ?? 0;
    const sentence = own.slice(start, end).trim();
    const isAnswered = OWN_ANSWER.test(own.slice(end, ends[at + 1]).trim());
    const asks = (QUESTION_MARK.test(sentence) || REQUEST.test(sentence)) && !COURTESY.test(sentence) && !isAnswered;
    return asks ? [text.slice(start, end).trim()] : [];
  });
}

/** The sentence with which an agent's closing message asks the person something, if it does. */
export function closingQuestionIn(message: string): string | undefined {
  const lines = closingLinesOf(message);
  const found = lines.flatMap((line, at) => {
    const questions = questionsIn(line);
    const marked = questions.find((question) => QUESTION_MARK.test(question));
    const question = marked ?? questions[0];
    // The items under a question are its options, even where they end in question marks of their own.
    return question ? [{ question, isMain: marked !== undefined && line.kind !== "item", next: lines[at + 1] }] : [];
  });
  const { question, next } = found.findLast(({ isMain }) => isMain) ?? found[0] ?? {};
  return question?.endsWith(":") && next?.kind === "item" ? `${question} ${next.text} …` : question;
}
