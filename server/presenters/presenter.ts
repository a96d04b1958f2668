import type { Ending } from "../../protocol/schemas/details.ts";
import type { Presenter, Result } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import type { Entry } from "../journal/format.ts";
import type { Event } from "../questionnaire/reduce.ts";
import type { AskStatus } from "../questionnaire/view.ts";

/** What a presenter is given: the questionnaire on screen, and the host to show it on. */
export interface ShownAsk {
  readonly id: string;
  readonly host: Connection;
  readonly presenter: Presenter;
  readonly questionnaire: Entry;
  readonly status: AskStatus;
  /** How it ended, for a host that is told. */
  readonly ending: Ending | undefined;
  /** The user acted. It restarts the countdown, and may end the questionnaire. */
  act(events: Event[]): void;
  /** The host could not show it. That is never an answer or a decline. */
  fail(error: Error): void;
}

export interface Presentation {
  /** The state or the status changed. */
  refresh?(): void;
  sync?(): Result<"view/sync">;
  /** Takes it off the screen. Nothing that the host sends afterwards counts. */
  close(): void;
}
