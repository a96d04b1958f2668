import { exchange } from "../exchange.ts";
import type { Presentation, Stage } from "../presenter.ts";
import type { Move, Place } from "./prompt.ts";
import { promptAt } from "./walk.ts";

async function ask(stage: Stage, place: Place, signal: AbortSignal): Promise<Move> {
  const prompt = promptAt(stage, place);
  if (prompt.kind === "input") {
    return prompt.read((await stage.host.request("dialog/input", prompt.dialog, signal))?.text);
  }
  const { items, many } = prompt.dialog;
  const indices = (await stage.host.request("dialog/select", prompt.dialog, signal))?.indices;
  if (indices && (indices.some((index) => index >= items.length) || (!many && indices.length !== 1))) {
    const wanted = `${many ? "indices" : "one index"} from 0 to ${items.length - 1}`;
    throw new Error(`The reply to dialog/select must hold ${wanted}, not [${indices.slice(0, 10)}].`);
  }
  return prompt.read(indices);
}

/** Walks the questionnaire through the host's `select` and `input`. */
export function presentDialogs(stage: Stage): Presentation {
  return exchange(stage, async (signal) => {
    let place: Place = { kind: "page" };
    while (!signal.aborted) {
      const { steps, next }: Move = await ask(stage, place, signal);
      if (signal.aborted) return;
      stage.act([{ kind: "touch" }, ...steps]);
      place = next;
    }
  });
}
