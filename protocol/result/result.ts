import { readOrRefuse } from "../call/read-call.ts";
import { clip } from "../clean-text.ts";
import type { Call, Question } from "../schemas/call.ts";
import type { Answer, AskResult, Details, Image } from "../schemas/details.ts";

const GUIDANCE: Record<Details["ending"], string | undefined> = {
  submitted: undefined,
  declined:
    "The user declined, which is not consent: don't ask again, take only safe steps that can be undone, and say what you assumed.",
  redirected: "The user would rather talk this over: stop, and invite them to, in plain text.",
  timedOut:
    "Time ran out, so answers marked timedOut are not the user's choice: take only safe steps that can be undone, and say what you assumed.",
  auto: "Auto mode returned your own recommendations and the user has not seen them: say what you assumed.",
  interrupted: "The questions were interrupted, not declined, and the user may still answer: assume no answer.",
  pending:
    "The user's answers will come later, as a message: carry on with what does not depend on them, assume no answer, and end your turn when nothing else is left.",
};

const pathsOf = (images: Image[] | undefined): string[] | undefined => images?.map(({ path }) => path);

/** Undefined fields vanish in JSON, so each appears only where it applies. */
export function answerForModel(answer: Answer, question: Question | undefined, secret: string | undefined): object {
  const { kind, options, source } = answer;
  const labels = options.map(({ label }) => label);
  const values = options.map(({ number }) => question?.options[number - 1]?.value);
  const hasValues = values.some((value) => value !== undefined);
  const notes = options.flatMap(({ label, note }) => (note === undefined ? [] : [[label, note]]));
  return {
    tab: answer.tab,
    id: question?.id,
    answer: kind === "single" ? labels[0] : undefined,
    value: kind === "single" ? values[0] : undefined,
    answers: kind === "multi" ? labels : undefined,
    values: kind === "multi" && hasValues ? values.map((value, index) => value ?? labels[index]) : undefined,
    custom: answer.secret ? secret : answer.custom,
    notes: notes.length > 0 ? Object.fromEntries(notes) : undefined,
    customNote: answer.customNote,
    images: pathsOf(answer.images),
    skipped: kind === "skipped" || undefined,
    timedOut: source === "timeout" || undefined,
    auto: source === "auto" || undefined,
    reason: source === "auto" ? question?.reason : undefined,
  };
}

/** What the model reads follows from the stored details, and each question's secret. A mask is never an answer. */
export function resultOf(
  details: Details,
  secrets: (string | undefined)[] = [],
  guidance: string | undefined = GUIDANCE[details.ending],
): AskResult {
  const { ending, questions, answers, message } = details;
  const text = JSON.stringify({
    cancelled: ending === "declined" || ending === "interrupted",
    interrupted: ending === "interrupted" || undefined,
    chatRedirect: ending === "redirected" || undefined,
    about: details.about,
    pending: ending === "pending" || undefined,
    answers: answers.flatMap((answer, index) =>
      answer.kind === "unanswered" || (answer.secret && !secrets[index])
        ? []
        : [answerForModel(answer, questions[index], secrets[index])],
    ),
    message,
    images: pathsOf(details.images),
    guidance,
  });
  return { text, details };
}

const noAnswers = (questions: Question[]): Answer[] =>
  questions.map(({ tab }) => ({ tab, kind: "unanswered", source: "user", options: [] }));

/** The result of an interrupted call, for a host whose sidecar can't send it. */
export function interruptedResult(call: unknown, key: string): AskResult {
  const { questions } = readOrRefuse(call);
  return resultOf({ version: 1, questions, ending: "interrupted", source: "user", answers: noAnswers(questions), key });
}

/** The pending result is made from the call alone, so that the model can't take a tentative Yes for an approval. */
export function pendingResult(
  { title, description, questions }: Call,
  asker: Pick<Details, "key" | "origin">,
): AskResult {
  const answers = noAnswers(questions);
  return resultOf({ version: 1, title, description, questions, ending: "pending", source: "user", answers, ...asker });
}

/** In place of a pending result whose answers can't come any more. */
export const LAPSED_TEXT = JSON.stringify({
  cancelled: true,
  interrupted: true,
  answers: [],
  guidance: "No answer to this will come in this conversation: assume none, and ask again if you need one.",
});

/** Whether this is the questionnaire's last result. */
export const isFinal = ({ ending }: Details): boolean => ending !== "interrupted" && ending !== "pending";

/** As much of a question as a model needs to know it again. */
export const reminderOf = ({ question }: Question): string => clip(question, 300);

/** A result as a message of its own. It repeats the questions, since the model may not know their tabs. */
export function messageFor({ text, details }: AskResult, toolName: string): string {
  const asker = details.origin?.name ? `, which the agent ${JSON.stringify(details.origin.name)} asked` : "";
  const questions = details.questions.map((question) => `- ${question.tab}: ${reminderOf(question)}`);
  const heading = `The ${toolName} result for these questions${asker}. It replaces any earlier result for them.`;
  return [heading, ...questions, text].join("\n");
}
