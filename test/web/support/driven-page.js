// A page in Firefox or WebKit. WebDriver waits for nothing by itself, so each step here waits for its element.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { error, Key } from "selenium-webdriver";
import { until } from "../../support/until.js";
import { recordedFaults, startFaultRecorder } from "./fault-recorder.js";

/** The page may replace or cover an element between two commands. After these errors, nothing was clicked. */
const MISSED_CLICKS = [
  error.StaleElementReferenceError,
  error.ElementClickInterceptedError,
  error.ElementNotInteractableError,
];

/** Runs in the page. */
const elementWith = (selector, text) =>
  [...document.querySelectorAll(selector)].find(
    (each) => each.getClientRects().length > 0 && each.textContent.includes(text),
  );

/** Runs in the page. Scrolls the element clear of the sticky bars, and says whether it stays there and takes a click. */
async function isReadyForClick(element) {
  const nextPlace = async () => {
    await new Promise(requestAnimationFrame);
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const [before, after] = [await nextPlace(), await nextPlace()];
  return `${before}` === `${after}` && element.contains(document.elementFromPoint(...after));
}

function tryAgain(failure) {
  if (MISSED_CLICKS.some((kind) => failure instanceof kind)) return false;
  throw failure;
}

/** Opens the link of a running `web`. The methods name an element by a CSS selector, and by a text that it holds. */
export async function openDrivenPage(engine, viewport, web) {
  const driver = await engine.start(viewport);
  await driver.get(await startFaultRecorder(web));
  const run = (script, ...args) => driver.executeScript(script, ...args);
  const sees = (selector, text = "") =>
    until(() => run(elementWith, selector, text), `${selector} with "${text}"`).catch(async (failure) => {
      failure.message += `. The page's faults: ${JSON.stringify(await run(recordedFaults))}`;
      throw failure;
    });

  const holds = (selector, text) =>
    until(
      () => run((box, value) => document.querySelector(box)?.value === value, selector, text),
      `${selector} to hold "${text}"`,
    );

  async function tryClick(selector, text) {
    const element = await sees(selector, text);
    if (!(await run(isReadyForClick, element))) return false;
    await element.click();
    return true;
  }

  return {
    run,
    sees,
    holds,
    reload: () => driver.navigate().refresh(),
    click: (selector, text = "") =>
      until(() => tryClick(selector, text).catch(tryAgain), `${selector} with "${text}" to take a click`),
    /** Presses the keys once the page has put the focus in this empty box. */
    async type(selector, text) {
      await sees(`${selector}:focus`);
      await driver.actions().sendKeys(text.replaceAll("\n", Key.RETURN)).perform();
      await holds(selector, text);
    },
    /** The page's faults so far, and whether it scrolls sideways. ASK_TEST_SHOTS names a folder for pictures. */
    async flawsOf(state) {
      const folder = process.env.ASK_TEST_SHOTS;
      if (folder) {
        // WebKit's picture is of the last frame that it has shown.
        for (const _ of [1, 2, 3]) await run(() => new Promise(requestAnimationFrame));
        mkdirSync(folder, { recursive: true });
        const name = `${viewport.width}-${engine.name.toLowerCase()}-${state}.png`;
        writeFileSync(join(folder, name), await driver.takeScreenshot(), "base64");
      }
      const width = await run(() => document.documentElement.scrollWidth);
      const flaws = await run(recordedFaults);
      if (width > viewport.width) flaws.push(`It is ${width} px wide.`);
      return flaws.map((flaw) => `${state}: ${flaw}`);
    },
  };
}
