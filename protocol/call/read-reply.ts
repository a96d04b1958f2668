import { LIMITS } from "../constants.ts";
import { isContainer, parsed } from "./garbled-shapes.ts";
import { Problems } from "./problems.ts";
import { type CallReading, readCall } from "./read-call.ts";

/** Where the brackets that open at `start` close, or the end of a text that was cut short. */
function endOfJson(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return text.length;
}

/** Only outermost pieces: a question from inside broken JSON would pass for the whole call. */
function jsonPieces(text: string): string[] {
  // An array of strings, or an empty one, counts only at the start of a line, since prose has them too.
  const opening = /\{\s*(?:["']|questions\s*:)|\[\s*\{|^\[(?:\s*"|\])/gm;
  const pieces: string[] = [];
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    opening.lastIndex = endOfJson(text, match.index);
    pieces.push(text.slice(match.index, opening.lastIndex));
  }
  return pieces;
}

function listsNoQuestion(value: unknown): boolean {
  const list = isContainer(value) && "questions" in value && !("question" in value) ? value.questions : value;
  return list === null || (Array.isArray(list) && list.length === 0);
}

/** Reads the call in a model's reply, fenced or not, with prose around it. `none`: the model found no question. */
export function readReply(text: string): CallReading | { kind: "none" } {
  if (text.length > LIMITS.frameBytes) return readCall(text);
  const pieces = jsonPieces(text);
  // The last, because a model may quote the format or think aloud before it answers.
  const piece =
    pieces.findLast((each) => /questions["']?\s*:/.test(each)) ??
    pieces.findLast((each) => /"(?:question|prompt|header)"/.test(each)) ??
    pieces.at(-1);
  if (piece === undefined) {
    const problems = new Problems();
    problems.add("", text.trim() ? "The reply holds no JSON." : "The reply is empty.", 'Reply with {"questions":[…]}.');
    return problems.refusal();
  }
  return listsNoQuestion(parsed(piece)) ? { kind: "none" } : readCall(piece);
}
