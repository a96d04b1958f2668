import type { Connection } from "../../../protocol/wire/connection.ts";
import { presentByRequests } from "../by-requests.ts";
import { plainSource } from "../plain-call.ts";
import type { Bookmark, Presentation, PresenterInput } from "../presenter.ts";
import { forChat, withoutEarlyEnding } from "./chat.ts";
import { promptAt } from "./next-prompt.ts";
import { eventsOf, type Prompt, type PromptOutcome } from "./prompt.ts";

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
  const { ask, connection, presenter } = input;
  const isChat = presenter.confirmsSubmit;
  // A chat opens the questionnaire anew for each tap. Any other screen starts at the page's first dialog.
  const bookmark: Bookmark = isChat ? ask.bookmark : {};
  return presentByRequests(ask, async (signal) => {
    const source = plainSource(input);
    while (!signal.aborted) {
      const shown = source();
      const position = bookmark.position ?? { kind: "page" };
      const prompt = promptAt(shown, position);
      const outcome = await showPrompt(connection, isChat ? forChat(shown, position, prompt) : prompt, signal);
      if (signal.aborted) return;
      const move = eventsOf(outcome, position, shown.questionnaire, ask.questionnaire);
      const { events, next } = isChat ? withoutEarlyEnding(move, position, ask.questionnaire) : move;
      bookmark.position = next;
      ask.act([{ kind: "touch" }, ...events]);
    }
  });
}
