import type { Connection } from "../../../protocol/wire/connection.ts";
import { presentByRequests } from "../by-requests.ts";
import { plainSource } from "../plain-call.ts";
import type { Presentation, PresenterInput } from "../presenter.ts";
import { promptAt } from "./next-prompt.ts";
import { type DialogPosition, eventsOf, type Prompt, type PromptOutcome } from "./prompt.ts";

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
      const { events, next } = eventsOf(outcome, position, shown.questionnaire, ask.questionnaire);
      ask.act([{ kind: "touch" }, ...events]);
      position = next;
    }
  });
}
