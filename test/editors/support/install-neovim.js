import { findNeovim } from "../../support/installed-programs.js";

/** Before the workers start, or several would install into the same folder at once. */
export function setup() {
  for (const age of ["current", "oldest"]) findNeovim(age);
}
