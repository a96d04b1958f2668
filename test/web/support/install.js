import { findCaddy, findChromium, findNtfy, findTmux } from "../../support/installed-programs.js";

/** Before the workers start, or several would install at once. */
export function setup() {
  for (const find of [findChromium, findCaddy, findTmux, findNtfy]) find();
}
