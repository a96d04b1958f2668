import { setTimeout as sleep } from "node:timers/promises";
import { openAsked, openBrowser, PHONE } from "../web/support/browser.js";
import { LONG_INTERVIEW } from "../web/support/calls.js";

/** Long enough to wrap, so that the box grows. */
const TEXT = "Use migration 0037 as a model, and watch the lag of the replica on its dashboard";
/** How long a key is down, and then up: the pace of a fast typist. */
const PAUSE_MS = 50;

const BARE_PAGE = `<!doctype html>
<meta name="viewport" content="width=device-width, initial-scale=1">
<textarea rows="3" style="width: 90%; font: 16px sans-serif"></textarea>`;

/** Runs in the page. `painted` resolves with the time from the last key's event to the end of its frame. */
function timeKeys() {
  addEventListener("keydown", ({ timeStamp }) => {
    window.painted = new Promise((resolve) => {
      // A message from a frame's callback is delivered after that frame's style, layout and paint.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - timeStamp);
      addEventListener("input", () => requestAnimationFrame(() => port2.postMessage(0)), { once: true });
    });
  });
}

async function typeIn(page, box) {
  await box.tap();
  await box.fill("");
  const key = [];
  for (const character of TEXT) {
    await sleep(PAUSE_MS);
    await page.keyboard.down(character);
    // Asking the page for the time at once would hold up the frame.
    await sleep(PAUSE_MS);
    key.push(await page.evaluate(() => window.painted));
    await page.keyboard.up(character);
  }
  const typed = await box.inputValue();
  if (typed !== TEXT) throw new Error(`The box holds ${JSON.stringify(typed)}.`);
  return { key };
}

/** Runs in the page. The bytes of all that it has loaded, as the server compressed them. */
const loadedBytes = () =>
  ["navigation", "resource"]
    .flatMap((type) => performance.getEntriesByType(type))
    .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);

/** Starts the browsers, which stay for all rounds, and gives one round for each box: a sentence is typed there. */
export async function preparePages() {
  const { page } = await openAsked(PHONE, LONG_INTERVIEW);
  const size = await page.evaluate(loadedBytes);
  const bare = await openBrowser(PHONE);
  await bare.setContent(BARE_PAGE);
  for (const each of [page, bare]) await each.evaluate(timeKeys);
  const answerTo = (card) => page.card(card).getByRole("textbox", { name: "Your answer" });
  return {
    "bare textarea": () => typeIn(bare, bare.locator("textarea")),
    "page, first question": () => typeIn(page, answerTo(0)),
    "page, last question": async () => ({ ...(await typeIn(page, answerTo(5))), size }),
  };
}
