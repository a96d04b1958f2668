// What the user chose and typed, for a model whose conversation has been summarised.
import { clip } from "../clean-text.ts";
import type { Details } from "../schemas/details.ts";
import { answerForModel, reminderOf } from "./result.ts";

const RECAP_CHARACTERS = 16_000;
/** The limit for one result, so that a long result leaves room for some others. */
const RESULT_CHARACTERS = 12_000;
/** Each text of a result is cut to the first of these lengths with which the whole fits. */
const TEXT_CHARACTERS = [Infinity, 10_000, 5000, 2500, 1200, 600, 300, 150];
/** For the heading, and the count of those left out. */
const FRAME_CHARACTERS = 400;

/** Nothing for a result in which the person had no part. A secret is never repeated. */
function saidIn({ ending, questions, answers, message, images, about, origin }: Details): object | undefined {
  const reminders = questions.map(reminderOf);
  if (ending === "pending") return { pending: true, questions: reminders };
  const given = answers.flatMap((answer, at) =>
    answer.source !== "user" || answer.kind === "unanswered" || answer.secret
      ? []
      : [{ question: reminders[at], ...answerForModel(answer, questions[at], undefined) }],
  );
  const isDeclined = ending === "declined";
  if (given.length === 0 && !message && !images && !isDeclined) return undefined;
  return {
    askedBy: origin?.name,
    message,
    images: images?.map(({ path }) => path),
    cancelled: isDeclined || ending === "interrupted" || undefined,
    chatRedirect: ending === "redirected" || undefined,
    timedOut: ending === "timedOut" || undefined,
    about,
    questions: given.length === 0 ? reminders : undefined,
    answers: given,
  };
}

function lineOf(said: object): string {
  let line = "";
  for (const most of TEXT_CHARACTERS) {
    line = JSON.stringify(said, (_, value) => (typeof value === "string" ? clip(value, most) : value));
    if (line.length <= RESULT_CHARACTERS) break;
  }
  // Thousands of short labels may still be too much.
  return clip(line, RESULT_CHARACTERS);
}

/** `results` are oldest first. Undefined if there is nothing to say. */
export function recapOf(results: Details[], toolName: string): string | undefined {
  const all = results.flatMap((details) => saidIn(details) ?? []).reverse();
  if (all.length === 0) return undefined;
  const lines: string[] = [];
  let room = RECAP_CHARACTERS - FRAME_CHARACTERS;
  for (const said of all) {
    const line = lineOf(said);
    // Stop at the first result that does not fit. An older answer must not appear without a newer one that changed it.
    if (line.length >= room) break;
    lines.push(line);
    room -= line.length + 1;
  }
  const heading =
    `What the user answered to ${toolName} before this summary, newest first. It outranks the summary, and needs no ` +
    "asking again. `cancelled` is not consent, and `pending` had no answer yet.";
  const left = all.length - lines.length;
  return [heading, ...lines, ...(left > 0 ? [`Left out for length: ${left} older.`] : [])].join("\n");
}
