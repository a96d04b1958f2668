import type { Connection } from "../../../protocol/wire/connection.ts";
import { textIn } from "../../questionnaire/choices.ts";
import { hasSameAnswers } from "../../questionnaire/places.ts";
import { pageAt, type Questionnaire } from "../../questionnaire/state.ts";
import { presentByRequests } from "../by-requests.ts";
import { plainSource } from "../plain-call.ts";
import type { Presentation, PresenterInput } from "../presenter.ts";
import { promptAt } from "./next-prompt.ts";
import type { DialogPosition, Prompt, PromptOutcome } from "./prompt.ts";

async function showPrompt(connection: Connection, prompt: Prompt, signal: AbortSignal): Promise<PromptOutcome> {
  if (prompt.kind === "input") {
    return prompt.read((await connection.request("dialog/input", prompt.dialog, signal))?.text);
  }
  const { items, many } = prompt.dialog;
  const { indices, text } = (await connection.request("dialog/select", prompt.dialog, signal)) ?? {};
  if (indices && (indices.some((index) => index >= items.length) || (!many && indices.length !== 1))) {
    const wanted = `${many ? "indices" : "one index"} from 0 to ${items.length - 1}`;
    throw new Error(`The reply to dialog/select must hold ${wanted}, not [${indices.slice(0, 10)}].`);
  }
  return prompt.read(indices, text);
}

/** A dialog can't change while it is open, so its reply is read against what it showed. */
function outcomeNow(
  shown: Questionnaire,
  now: Questionnaire,
  position: DialogPosition,
  outcome: PromptOutcome,
): PromptOutcome {
  for (const step of outcome.steps) {
    const theirs = step.kind === "write" ? textIn(now, step.slot) : "";
    if (step.kind === "write" && theirs !== textIn(shown, step.slot) && !step.text.includes(theirs)) {
      return { steps: [{ ...step, kind: "writeBeside" }], next: position };
    }
  }
  const isReviewed = position.kind === "page" && !pageAt(shown) && hasSameAnswers(shown.state, now.state);
  return isReviewed ? { ...outcome, steps: [{ kind: "seen" }, ...outcome.steps] } : outcome;
}

/** Walks the questionnaire through the screen's `select` and `input`. */
export function presentDialogs(input: PresenterInput): Presentation {
  const { ask, connection } = input;
  return presentByRequests(ask, async (signal) => {
    const source = plainSource(input);
    let position: DialogPosition = { kind: "page" };
    while (!signal.aborted) {
      const shown = source();
      const outcome: PromptOutcome = await showPrompt(connection, promptAt(shown, position), signal);
      if (signal.aborted) return;
      const { steps, next }: PromptOutcome = outcomeNow(shown.questionnaire, ask.questionnaire, position, outcome);
      ask.act([{ kind: "touch" }, ...steps]);
      position = next;
    }
  });
}
