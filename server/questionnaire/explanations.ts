import { perform } from "../../protocol/answers/gestures.ts";
import { tidy } from "../../protocol/answers/sheet.ts";
import { clip } from "../../protocol/clean-text.ts";
import type { Slot } from "../../protocol/schemas/answers.ts";
import type { Explanation } from "../../protocol/schemas/view.ts";
import type { Questionnaire } from "./state.ts";
import type { Progress, RowExplanation } from "./state-schema.ts";

const KEPT = 100;
const MAX_CHARACTERS = 20_000;

/** The explanation that the host's model should be writing. There is at most one. */
export const streaming = ({ explanations }: Progress): RowExplanation | undefined =>
  explanations.find(({ status }) => status === "streaming");

/** What the user asked becomes a draft again, so that a second try needs no typing. */
function returnRequest(questionnaire: Questionnaire, { page, row, request: text }: RowExplanation): Questionnaire {
  const slot: Slot = { field: "explain", page, row };
  return text ? perform(questionnaire, { kind: "write", slot, from: "", text, as: "draft" }) : questionnaire;
}

export function stopExplaining(questionnaire: Questionnaire): Questionnaire {
  const stopped = streaming(questionnaire);
  if (!stopped) return questionnaire;
  const explanations = questionnaire.explanations.filter((other) => other !== stopped);
  return { ...returnRequest(questionnaire, stopped), explanations };
}

export function requestExplanation(before: Questionnaire, slot: Slot, typed: string): Questionnaire {
  const questionnaire = stopExplaining(perform(before, { kind: "write", slot, text: "" }));
  const { page, row } = slot;
  const request = tidy(typed);
  const { explanations } = questionnaire;
  const earlier = explanations.find((other) => other.page === page && other.row === row && other.request === request);
  const shown: RowExplanation =
    earlier?.status === "done" ? earlier : { page, row, request, status: "streaming", text: "" };
  return { ...questionnaire, explanations: [...explanations.filter((other) => other !== earlier), shown].slice(-KEPT) };
}

export function explained(questionnaire: Questionnaire, status: Explanation["status"], text: string): Questionnaire {
  const current = streaming(questionnaire);
  if (!current) return questionnaire;
  const next: RowExplanation =
    status === "done" && text.trim() === ""
      ? { ...current, status: "failed", text: "The model sent an empty reply." }
      : { ...current, status, text: clip(text, MAX_CHARACTERS) };
  const explanations = questionnaire.explanations.map((other) => (other === current ? next : other));
  const restores = next.status === "failed" && questionnaire.place.editor?.field !== "explain";
  return { ...(restores ? returnRequest(questionnaire, current) : questionnaire), explanations };
}

export function explanationPrompt(
  { call }: Pick<Questionnaire, "call">,
  { page, row, request }: RowExplanation,
): string {
  const { question = "", context = "", options = [] } = call.questions[page] ?? {};
  const listed = options.map(({ label, description }) => `- ${label}${description ? `: ${description}` : ""}`);
  const { label, preview } = options[row] ?? {};
  return [
    "The user is deciding on a question that you asked, and wants help with one option.",
    clip(`Question: ${question}\n${context}`.trim(), 4000),
    clip(`Options:\n${listed.join("\n")}`, 8000),
    clip(`The option in focus: ${label}${preview ? `\n${preview}` : ""}`, 4000),
    request ? `The user asks: ${request}` : "Explain its trade-offs against the others.",
    "Answer in under 150 words of Markdown, in the user's language. Don't choose for them, and call no tool.",
  ].join("\n\n");
}
