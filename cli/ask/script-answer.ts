// What a script takes from a result. Its ask omits notes and own answers, so a Yes comes with no "but". Pure.
import type { AskResult } from "../../protocol/schemas/details.ts";

/** The chosen `options` as they were given, or the typed text, which is "" if it was skipped. Empty unless a person submitted it. */
export function bareAnswer({ text, details }: AskResult, options: string[] = []): string[] {
  const [answer] = details.answers;
  if (details.ending !== "submitted" || answer?.source !== "user") return [];
  if (options.length > 0) return answer.options.flatMap(({ number }) => options[number - 1] ?? []);
  if (answer.kind === "skipped") return [""];
  // `details` has only a mask for a secret.
  const { answers }: { answers: { custom?: string }[] } = JSON.parse(text);
  return answers.flatMap(({ custom }) => custom || []);
}
