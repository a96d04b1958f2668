// The one place where a model's markup is read for dialogs and forms. What the user typed is in the state, untouched.
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { Latest } from "../../protocol/plain-data.ts";
import { plainLine, plainText } from "../../protocol/rich-text/plain-text.ts";
import type { Call, Option, Question } from "../../protocol/schemas/call.ts";
import type { PromptSource } from "./dialog-text.ts";
import type { PresenterInput } from "./presenter.ts";

const block = (text: string | undefined): string | undefined => text && plainText(cleanText(text));
const line = (text: string): string => plainLine(cleanText(text)) || text;

/** A label stays as written where only its markup tells it from another, since it can be typed to pick its option. */
function plainOptions(options: Option[]): Option[] {
  const labels = options.map(({ label }) => line(label));
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return options.map((option, row) => {
    const label = labels[row] ?? "";
    return {
      ...option,
      label: counts.get(label) === 1 ? label : option.label,
      description: block(option.description),
      preview: block(option.preview),
    };
  });
}

const plainQuestion = (question: Question): Question => ({
  ...question,
  question: block(question.question) || question.question,
  context: block(question.context),
  reason: block(question.reason),
  placeholder: question.placeholder && cleanLine(question.placeholder),
  options: plainOptions(question.options),
});

const plainCall = (call: Call): Call => ({
  ...call,
  title: call.title && line(call.title),
  description: block(call.description),
  questions: call.questions.map(plainQuestion),
});

/** Gives the ask as it is at each moment, for wording only: the result holds the call as it was written. */
export function plainSource({ ask, presenter }: PresenterInput): () => PromptSource {
  const plain = new Latest<Call>();
  return () => {
    const { questionnaire, opening, status, offersLater } = ask;
    const call = plain.get([questionnaire.call], () => plainCall(questionnaire.call));
    return { questionnaire: { ...questionnaire, call }, opening, status, offersLater, presenter };
  };
}
