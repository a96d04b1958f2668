// The row that a screen other than the host's gets for each ask.
import { Latest } from "../../protocol/plain-data.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import type { Entry } from "../journal/format.ts";
import { whyWithheld } from "../notifications/withheld.ts";
import { type Names, noticeOf, subjectOf, UNNAMED } from "../notifications/words.ts";

/** An open ask, as lists use it. */
export interface ListedAsk {
  readonly entry: Entry;
  readonly waiting: Waiting;
  readonly locatedRow: Waiting;
  readonly inNotice: Names;
  readonly readByModel: boolean | undefined;
}

/** Of a questionnaire that it may not open, a relayed screen is told only what a push would tell. */
function relayedRow(ask: ListedAsk, withheld: string | undefined, settings: NotifySettings): Waiting {
  const { notification: _, ...row } = ask.waiting;
  if (!withheld) return row;
  const subject = subjectOf(ask.inNotice, ask.entry.call, settings, ask.readByModel);
  const { asker = UNNAMED, folder } = subject;
  return { ...row, asker, folder, question: noticeOf([subject]).body, withheld };
}

/** A row stays the same object until it changes, which is how a feed knows what to send. */
export class ScreenRows {
  readonly #latest = new WeakMap<ListedAsk, Latest<Waiting>>();

  /** `settings` is absent while sharing is off. A relayed screen then gets no row. */
  of(ask: ListedAsk, { relayed, takesPushes }: Presenter, settings: NotifySettings | undefined): Waiting | undefined {
    if (!relayed && !takesPushes) return ask.locatedRow;
    if (relayed && !settings) return undefined;
    const latest = this.#latest.get(ask) ?? new Latest<Waiting>();
    this.#latest.set(ask, latest);
    const pushed = (takesPushes && ask.entry.notified) || undefined;
    const withheld = relayed && whyWithheld(ask.entry.call, relayed, settings);
    return latest.get([ask.waiting, pushed, withheld], () => ({
      ...(relayed && settings ? relayedRow(ask, withheld, settings) : ask.locatedRow),
      pushed,
    }));
  }
}
