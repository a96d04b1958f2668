import { Arrivals } from "./until.js";

export const GHOSTTY = { TERM_PROGRAM: "ghostty" };

/** What a terminal of terminal.js reads as notifications from now on, each as `NUMBER;FIELDS`. */
export function desktopNotices({ emulator }) {
  const notices = new Arrivals("a desktop notification");
  for (const osc of [9, 99, 777]) emulator.parser.registerOscHandler(osc, (data) => !notices.add(`${osc};${data}`));
  return notices;
}
