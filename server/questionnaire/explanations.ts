import { clip } from "../../protocol/clean-text.ts";
import type { Explanation } from "../../protocol/schemas/view.ts";
import { dropDraft, keepDraft, tidy } from "./choices.ts";
import { type Questionnaire, update } from "./state.ts";
import type { RowExplanation, Slot, State } from "./state-schema.ts";

const KEPT = 100;
const MAX_CHARACTERS = 20_000;

/** The explanation that the host's model should be writing. There is at most one. */
export const streaming = (state: State): RowExplanation | undefined =>
  state.explanations.find(({ status }) => status === "streaming");

const slotOf = ({ page, row }: RowExplanation): Slot => ({ field: "explain", page, row });

/** What the user asked becomes a draft again, so that a second try needs no typing. */
function returnRequest(questionnaire: Questionnaire, explanation: RowExplanation): Questionnaire {
  return explanation.request ? keepDraft(questionnaire, slotOf(explanation), explanation.request) : questionnaire;
}

export function stopExplaining(questionnaire: Questionnaire): Questionnaire {
  const stopped = streaming(questionnaire.state);
  if (!stopped) return questionnaire;
  const explanations = questionnaire.state.explanations.filter((other) => other !== stopped);
  return update(returnRequest(questionnaire, stopped), { explanations });
}

export function requestExplanation(before: Questionnaire, slot: Slot, typed: string): Questionnaire {
  const questionnaire = dropDraft(stopExplaining(before), slot);
  const { page, row } = slot;
  const request = tidy(typed);
  const { explanations } = questionnaire.state;
  const earlier = explanations.find((other) => other.page === page && other.row === row && other.request === request);
  const shown: RowExplanation =
    earlier?.status === "done" ? earlier : { page, row, request, status: "streaming", text: "" };
  return update(questionnaire, {
    explanations: [...explanations.filter((other) => other !== earlier), shown].slice(-KEPT),
  });
}

export function explained(questionnaire: Questionnaire, status: Explanation["status"], text: string): Questionnaire {
  const current = streaming(questionnaire.state);
  if (!current) return questionnaire;
  const next: RowExplanation =
    status === "done" && text.trim() === ""
      ? { ...current, status: "failed", text: "The model sent an empty reply." }
      : { ...current, status, text: clip(text, MAX_CHARACTERS) };
  const explanations = questionnaire.state.explanations.map((other) => (other === current ? next : other));
  const restores = next.status === "failed" && questionnaire.state.editor?.field !== "explain";
  return update(restores ? returnRequest(questionnaire, current) : questionnaire, { explanations });
}

export function explanationPrompt({ call }: Questionnaire, { page, row, request }: RowExplanation): string {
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
