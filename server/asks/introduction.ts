// What screens are told about an ask besides its questions.
import { waitKindOf } from "../../protocol/call/queries.ts";
import { cleanLine, cleanText, clip } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";
import type { Entry } from "../journal/format.ts";
import { type Names, noticeOf, subjectOf } from "../notifications/words.ts";
import type { AskStatus } from "../questionnaire/view.ts";
import type { Ask } from "./admission.ts";

const QUESTION_CHARACTERS = 200;

type OnScreen = Pick<AskStatus, "asker" | "folder" | "background" | "readByModel" | "lastTimes">;

export interface AskIntroduction {
  onHost: OnScreen;
  elsewhere: OnScreen;
  inList: Pick<Waiting, "kind" | "readOnly" | "asker" | "folder" | "question" | "notification">;
  /** What a notification may tell. */
  inNotice: Names;
}

/** An asker's name, as the person sees it. */
export const askerLabel = (origin: Origin | undefined): string | undefined =>
  askerIn({ name: origin?.name, cwd: origin?.cwd && withTilde(origin.cwd) });

/** The asker's folder. It is left out if cleaning would change its name, which would then lead to another folder. */
const folderOf = ({ cwd }: Origin = {}): string | undefined => (cwd && cleanLine(cwd) === cwd ? cwd : undefined);

/** The end of the agent's last message, which leads to the question. */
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
  { side, readByModel, background: message = "", unstored }: Ask,
  { origin, shownAs, call }: Entry,
  notify: NotifySettings | undefined,
  lastTimes: AskStatus["lastTimes"],
): AskIntroduction {
  const everywhere = { readByModel, lastTimes };
  const background = backgroundOf(message);
  const question = cleanText(clip(call.questions[0]?.question ?? "", 8 * QUESTION_CHARACTERS));
  const elsewhere = { asker: askerLabel(shownAs), folder: folderOf(shownAs), background, ...everywhere };
  const row = {
    asker: cleanLine(shownAs?.name ?? ""),
    folder: cleanLine(shownAs?.cwd ?? "") || undefined,
    question: cleanLine(plainLine(question, QUESTION_CHARACTERS)),
  };
  return {
    // A host has its own transcript, and needs no name for itself.
    onHost:
      side === "host"
        ? { asker: askerLabel(origin), folder: origin?.cwd ? folderOf(origin) : ".", ...everywhere }
        : elsewhere,
    elsewhere,
    inList: {
      ...row,
      kind: waitKindOf(call) ?? "question",
      readOnly: call.questions[0]?.readOnly,
      question: clip(cleanLine(unstored?.line ?? ""), QUESTION_CHARACTERS) || row.question,
      notification: notify && noticeOf([subjectOf(row, call, notify, readByModel)]),
    },
    inNotice: row,
  };
}
