// How a question in Codex's form reaches other screens too. The form carries its call to Codex's adapter, which lists
// the question. The adapter then fills in the form with the person's whole result, since its fields could not hold that.
import { isRecord } from "../../protocol/plain-data.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import type { Elicited } from "./elicitation.ts";

/** In the form's `_meta`, as JSON. */
export const FORM_CALL_FIELD = "ask-sidecar/call";
const RESULT_FIELD = "ask-sidecar/result";

export const formReplyWith = ({ text, details }: AskResult): Elicited => ({
  action: "accept",
  content: { [RESULT_FIELD]: JSON.stringify({ text, details }) },
});

export function resultFromElsewhere(elicited: Elicited | undefined): AskResult | undefined {
  const given = elicited?.content?.[RESULT_FIELD];
  if (typeof given !== "string") return undefined;
  const result: unknown = JSON.parse(given);
  if (isRecord(result) && typeof result.text === "string" && isDetails(result.details)) {
    return { text: result.text, details: result.details };
  }
  throw new Error("The user answered on another screen, but those answers can't be read. Ask again.");
}
