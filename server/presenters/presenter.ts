import type { Sheet } from "../../protocol/answers/sheet.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import type { Event } from "../questionnaire/reduce.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import type { AskStatus } from "../questionnaire/view.ts";
import type { DialogPosition } from "./dialogs/prompt.ts";

/** What becomes of an ask that a screen could not show, once no other screen is left. */
export interface PresenterFault {
  error: Error;
  /**
   * If the person has entered anything, the ask ends as interrupted instead of failing, so that the asker gets the
   * input.
   */
  deliversInput?: boolean;
}

/** Which dialog a screen was at. It lasts from one opening to the next, and is not saved. */
export interface Bookmark {
  position?: DialogPosition;
}

/** An open ask, as one screen has it. */
export interface ShownAsk {
  readonly id: string;
  readonly bookmark: Bookmark;
  readonly questionnaire: Questionnaire;
  /** The questionnaire as it was when this screen began to show it, without the changes of other screens. */
  readonly opening: Sheet;
  /** Of this screen's last intent. */
  readonly sequence: number;
  readonly status: AskStatus;
  readonly explains: boolean;
  /** The person can leave it for later, on this screen. */
  readonly offersLater: boolean;
  /** The user acted. It restarts the countdown, and may end the ask. */
  act(events: Event[], sequence?: number): void;
  /** Reports that the screen could not show the ask. A fault never counts as an answer or a decline. */
  fail(fault: PresenterFault): void;
}

export interface PresenterInput {
  ask: ShownAsk;
  connection: Connection;
  /** What the screen declared that it can do. */
  presenter: Presenter;
}

export interface Presentation {
  /** The ask's state or status changed. */
  refresh?(): void;
  receive?(params: Params<"intent">): void;
  sync?(): Result<"view/sync">;
  /** Takes it off the screen. Nothing that the screen sends afterwards counts. */
  close(closing: Closing): void;
}
