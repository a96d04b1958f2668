// What `notify.command` reads on stdin, and what a push is made from. Fields may be added, and never changed. Pure.
import type { DesktopNotice, Waiting } from "../../protocol/schemas/waiting.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import { linkTo } from "../../protocol/web.ts";
import type { Entry } from "../journal/format.ts";
import { type Names, type NoticeSubject, noticeOf, subjectOf } from "./words.ts";

export interface PushEvent extends DesktopNotice {
  version: 1;
  event: "waiting" | "test";
  /** While a phone can reach the page: of the questionnaire, or of the list if there are several. */
  url?: string;
  questionnaires: (NoticeSubject & Pick<Waiting, "id" | "askedAt" | "pending">)[];
}

export function waitingEvent(
  asks: { entry: Entry; waiting: Waiting; inNotice: Names; readByModel?: boolean }[],
  settings: NotifySettings,
  webUrl: string | undefined,
): PushEvent {
  const questionnaires = asks.map(({ entry, waiting, inNotice, readByModel }) => {
    const { id, askedAt, pending } = waiting;
    return { id, askedAt, pending, ...subjectOf(inNotice, entry.call, settings, readByModel) };
  });
  const [first, second] = questionnaires;
  const url = webUrl && first && !second ? linkTo(webUrl, "question", first.id) : webUrl;
  return { version: 1, event: "waiting", ...noticeOf(questionnaires), url, questionnaires };
}

export const testEvent = (url: string | undefined): PushEvent => ({
  version: 1,
  event: "test",
  title: "ask-sidecar",
  body: "This is a test. Pushes reach you.",
  url,
  questionnaires: [],
});
