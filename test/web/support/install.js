import {
  findCaddy,
  findChromium,
  findFirefox,
  findGeckodriver,
  findNtfy,
  findTmux,
  findWebKitDriver,
  findXvfb,
} from "../../support/installed-programs.js";

const BROWSERS = [findChromium, findFirefox, findGeckodriver, findWebKitDriver, findXvfb];

/** Before the workers start, or several would install at once. */
export function setup() {
  for (const find of [...BROWSERS, findCaddy, findTmux, findNtfy]) find();
}
