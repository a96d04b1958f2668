import type { Ending } from "../../protocol/schemas/details.ts";
import type { Presenter, Result } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import type { Entry } from "../journal/format.ts";
import type { Event } from "../questionnaire/reduce.ts";
import type { AskStatus } from "../questionnaire/view.ts";

/** An open ask, as a screen and its presenter use it. */
export interface ShownAsk {
  readonly id: string;
  readonly entry: Entry;
  readonly status: AskStatus;
  /** The user acted. It restarts the countdown, and may end the ask. */
  act(events: Event[], sequence?: number): void;
  /** The host could not show it. That is never an answer or a decline. */
  fail(error: Error): void;
  /** It came on the screen or left it, or was hidden or uncovered there. */
  followScreen(): void;
}

export interface PresenterInput {
  ask: ShownAsk;
  host: Connection;
  /** What the host declared that it can do. */
  presenter: Presenter;
}

export interface Presentation {
  /** The ask's state or status changed. */
  refresh?(): void;
  sync?(): Result<"view/sync">;
  /** Takes it off the screen. Nothing that the host sends afterwards counts. `ending` is for a host that is told. */
  close(ending: Ending | undefined): void;
}
