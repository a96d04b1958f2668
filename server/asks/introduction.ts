// What screens are told about an ask besides its questions.
import { cleanLine, cleanText, clip } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import type { Entry } from "../journal/format.ts";
import { noticeOf, subjectOf } from "../notifications/words.ts";
import type { AskStatus } from "../questionnaire/view.ts";
import { askerLabel, folderOf, type Side } from "./asker-identity.ts";

const QUESTION_CHARACTERS = 200;

type OnScreen = Pick<AskStatus, "asker" | "folder" | "background" | "readByModel" | "lastTimes">;

export interface AskIntroduction {
  onHost: OnScreen;
  elsewhere: OnScreen;
  /** What decides how long it waits. */
  terms: Pick<Params<"ask">, "deadline" | "besideDialog" | "skipsService" | "rests">;
  inList: Pick<Waiting, "asker" | "folder" | "question" | "notification">;
}

/** Its end, which leads to the question. */
function backgroundOf(message: string): string | undefined {
  const bytes = Buffer.from(message.slice(-LIMITS.backgroundBytes - 1));
  const isCut = bytes.length > LIMITS.backgroundBytes;
  const text = isCut
    ? `…${bytes.toString("utf8", bytes.length - LIMITS.backgroundBytes).replace(/^\ufffd+/, "")}`
    : message;
  return cleanText(text).trimEnd() || undefined;
}

/** Without `notify`, it gets no desktop notification. */
export function introductionOf(
  entry: Entry,
  side: Side,
  params: Params<"ask">,
  notify: NotifySettings | undefined,
  lastTimes: AskStatus["lastTimes"],
): AskIntroduction {
  const { origin, shownAs, call } = entry;
  const { readByModel, deadline, besideDialog, skipsService, rests } = params;
  const everywhere = { readByModel, lastTimes };
  const background = backgroundOf(params.background ?? "");
  const question = cleanText(clip(call.questions[0]?.question ?? "", 8 * QUESTION_CHARACTERS));
  const elsewhere = { asker: askerLabel(shownAs), folder: folderOf("socket", shownAs), background, ...everywhere };
  const row = {
    asker: cleanLine(shownAs?.name ?? ""),
    folder: cleanLine(shownAs?.cwd ?? "") || undefined,
    question: cleanLine(plainLine(question, QUESTION_CHARACTERS)),
  };
  return {
    // A host has its own transcript, and needs no name for itself.
    onHost: side === "host" ? { asker: askerLabel(origin), folder: folderOf(side, origin), ...everywhere } : elsewhere,
    elsewhere,
    terms: { deadline, besideDialog, skipsService, rests },
    inList: { ...row, notification: notify && noticeOf([subjectOf(row, call, notify, readByModel)]) },
  };
}
