// What a script may take from a result. An older sidecar ignores `omit`, so nothing here relies on it. Pure.
import type { AskResult, Details } from "../../protocol/schemas/details.ts";

/** Whether the person said more than the bare answer, such as "Yes" with the note "but only staging". */
function saysMore({ questions, answers: [answer], message, images }: Details): boolean {
  const besideOptions = questions[0]?.options.length ? answer?.custom : undefined;
  const notes = answer?.options.map(({ note }) => note) ?? [];
  return [message, images, besideOptions, answer?.customNote, answer?.images, ...notes].some(Boolean);
}

/** The chosen `options` as they were given, or the typed text, which is "" if it was skipped. Empty unless a person submitted just that. */
export function bareAnswer({ text, details }: AskResult, options: string[] = []): string[] {
  const [answer] = details.answers;
  if (details.ending !== "submitted" || answer?.source !== "user" || saysMore(details)) return [];
  if (options.length > 0) return answer.options.flatMap(({ number }) => options[number - 1] ?? []);
  if (answer.kind === "skipped") return [""];
  // `details` has only a mask for a secret.
  const { answers }: { answers: { custom?: string }[] } = JSON.parse(text);
  return answers.flatMap(({ custom }) => custom || []);
}
