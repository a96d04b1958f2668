// What dialogs add for a chat, where one tap is easily made and a message may be answered hours later. Pure.
import { sentParts } from "../../../protocol/answers/sending.ts";
import { reviewPage } from "../../../protocol/answers/sheet.ts";
import { plainText } from "../../../protocol/rich-text/plain-text.ts";
import { digest } from "../../../protocol/state-folder/folders.ts";
import { imageOwner } from "../../questionnaire/images.ts";
import { reduce } from "../../questionnaire/reduce.ts";
import { type Questionnaire, withPlace } from "../../questionnaire/state.ts";
import type { PromptSource } from "../dialog-text.ts";
import { type DialogPosition, isLastDialog, type Move, type Prompt } from "./prompt.ts";

const STEP_CHARACTERS = 12;

/** Names all that gives a reply its meaning. The title's counters and the age of the last answer are no part of that. */
function stepOf({ questionnaire }: PromptSource, position: DialogPosition, { dialog }: Prompt): string {
  const { call, place } = questionnaire;
  const offered = "items" in dialog ? dialog.items : [dialog.field, dialog.value];
  const sent = isLastDialog(position, questionnaire) && sentParts(questionnaire);
  // A question's list is the same dialog, however the person came to it.
  const at = position.kind === "list" ? { kind: "page" } : position;
  const notice = [place.notice, place.change === "told"];
  return digest(JSON.stringify([call.questions, place.page, at, notice, offered, sent])).slice(0, STEP_CHARACTERS);
}

export function forChat<Shown extends Prompt>(source: PromptSource, position: DialogPosition, prompt: Shown): Shown {
  const { questionnaire, status } = source;
  const { call, place } = questionnaire;
  const slot = position.kind === "text" ? position.slot : undefined;
  const page = slot?.field === "message" ? reviewPage(call) : (slot?.page ?? place.page);
  const isFirst = position.kind === "page" && place.page === 0 && !place.revising;
  const added = {
    step: stepOf(source, position, prompt),
    background: isFirst && status.background ? plainText(status.background) : undefined,
    imagePage: imageOwner(questionnaire, page),
  };
  const dialog = { ...prompt.dialog, ...added };
  if (prompt.kind === "input") return { ...prompt, dialog };
  const { read } = prompt;
  // A chat has no way to dismiss a list, so a dismissal is not the person's doing.
  return {
    ...prompt,
    dialog,
    read: (indices?: number[], text?: string) => (indices ? read(indices, text) : { steps: [], next: position }),
  };
}

/** Whatever would end the questionnaire before its last dialog keeps its edits, and leads to that dialog instead. */
export function withoutEarlyEnding(move: Move, position: DialogPosition, now: Questionnaire): Move {
  if (isLastDialog(position, now)) return move;
  // The last dialog will show what other screens have changed.
  const seen = withPlace(now, { change: undefined });
  const { ending } = move.events.reduce((before, event) => reduce(before, event), seen);
  if (!ending) return move;
  return { events: move.events.filter(({ kind }) => kind === "edits"), next: { kind: "confirm", ending } };
}
