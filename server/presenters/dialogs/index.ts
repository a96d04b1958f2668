import type { Connection } from "../../../protocol/wire/connection.ts";
import { presentByRequests } from "../by-requests.ts";
import { plainSource } from "../plain-call.ts";
import type { Presentation, PresenterInput } from "../presenter.ts";
import { promptAt } from "./next-prompt.ts";
import type { DialogPosition, Prompt, PromptOutcome } from "./prompt.ts";

async function showPrompt(host: Connection, prompt: Prompt, signal: AbortSignal): Promise<PromptOutcome> {
  if (prompt.kind === "input") {
    return prompt.read((await host.request("dialog/input", prompt.dialog, signal))?.text);
  }
  const { items, many } = prompt.dialog;
  const indices = (await host.request("dialog/select", prompt.dialog, signal))?.indices;
  if (indices && (indices.some((index) => index >= items.length) || (!many && indices.length !== 1))) {
    const wanted = `${many ? "indices" : "one index"} from 0 to ${items.length - 1}`;
    throw new Error(`The reply to dialog/select must hold ${wanted}, not [${indices.slice(0, 10)}].`);
  }
  return prompt.read(indices);
}

/** Walks the questionnaire through the host's `select` and `input`. */
export function presentDialogs(input: PresenterInput): Presentation {
  const { ask, host } = input;
  return presentByRequests(ask, async (signal) => {
    const source = plainSource(input);
    let position: DialogPosition = { kind: "page" };
    while (!signal.aborted) {
      const prompt = promptAt(source(), position);
      const { steps, next }: PromptOutcome = await showPrompt(host, prompt, signal);
      if (signal.aborted) return;
      ask.act([{ kind: "touch" }, ...steps]);
      position = next;
    }
  });
}
