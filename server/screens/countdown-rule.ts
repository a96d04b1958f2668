// Whose countdown runs. Pure.

/** What a screen is doing, as far as countdowns care. */
export interface ScreenUse {
  /** The id of the questionnaire that it shows. */
  showing: string | undefined;
  listsWaiting: boolean;
  /** What is in front there is held back, or being typed in. */
  holds: boolean;
}

/** The person at this screen knows that the questionnaire waits. */
export const concerns = ({ showing, listsWaiting }: ScreenUse, id: string): boolean => listsWaiting || showing === id;

export const isPaused = (uses: ScreenUse[], id: string): boolean => uses.some((use) => use.holds && concerns(use, id));
