// One tab, used with a finger and a keyboard. Any control may have gone by the time that it is wanted.
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "./eventually.js";
import { NONE_ROW, OWN_ROW } from "./questions.js";
import { installWitness } from "./witness.js";

/** A tap that makes no click within this time has missed. A later click is still seen, and counted. */
const CLICK_MS = 2000;
/** Scrolling brings each control to the same point, where Chromium would count a quick tap as half of a double one. */
const DOUBLE_TAP_MS = 450;

/** Runs in the page. Scrolls to the control, and gives its middle once it lies still and would take a tap. */
async function aimAt([control]) {
  if (!control?.checkVisibility({ visibilityProperty: true })) return { isGone: true };
  function middle() {
    const { x, y, width, height } = control.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }
  const takesTap = ({ x, y }) => control.contains(document.elementFromPoint(x, y)) && !control.closest(".arriving");
  if (!takesTap(middle())) control.scrollIntoView({ block: "center", behavior: "instant" });
  const before = middle();
  await new Promise(requestAnimationFrame);
  const point = middle();
  return point.x === before.x && point.y === before.y && takesTap(point) && point;
}

export class Tab {
  isCut = false;
  #line;
  #lastTap = { at: 0 };

  constructor(name, page, line) {
    this.name = name;
    this.page = page;
    this.#line = line;
  }

  static async open(name, context, lines, questions) {
    const page = await context.newPage();
    const labels = questions.map(({ options = [] }) => options);
    await page.addInitScript(installWitness, { labels, ownRow: OWN_ROW, noneRow: NONE_ROW });
    return new Tab(name, page, await lines.lineFor(page));
  }

  card(page) {
    return this.page.locator(`#page-${page}`);
  }

  row(page, label) {
    const holds =
      label === OWN_ROW
        ? this.page.getByLabel("Your answer", { exact: true })
        : this.page.locator("label", { hasText: label });
    return this.card(page).locator(".option", { has: holds });
  }

  box({ kind, page, row }) {
    const labelled = (within, label) => within.locator(`:is(textarea, input)[aria-label="${label}"]`);
    if (kind === "message") return labelled(this.page, "Note to assistant");
    return kind === "note" ? labelled(this.row(page, row), "Note") : labelled(this.card(page), "Your answer");
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  /** Resolves with false if the control is not there. With `againAfterMs`, taps the same point a second time. */
  async tap(control, { againAfterMs } = {}) {
    const point = await eventually(() => control.evaluateAll(aimAt));
    if (!point) throw new Error(`${control} never came within reach of a finger.`);
    if (point.isGone) return false;
    const rest = this.#lastTap.at + DOUBLE_TAP_MS - Date.now();
    if (rest > 0 && Math.hypot(point.x - this.#lastTap.x, point.y - this.#lastTap.y) < 100) {
      await sleep(rest + 1);
      return this.tap(control, { againAfterMs });
    }
    await this.page.touchscreen.tap(point.x, point.y);
    if (againAfterMs !== undefined) {
      await sleep(againAfterMs);
      await this.page.touchscreen.tap(point.x, point.y);
    }
    this.#lastTap = { ...point, at: Date.now() };
    await eventually(() => this.page.evaluate("witness.hasSeenTap()"), CLICK_MS);
    return true;
  }

  /** Resolves with the box's text if it has the focus, and otherwise with nothing. */
  focusedText(box) {
    return box.evaluateAll(([found]) => (found && found === document.activeElement ? found.value : undefined));
  }

  /** Adds to the focused box's text, or replaces it. An empty text deletes it. */
  async enter(text, { replaces, pastes }) {
    const { keyboard } = this.page;
    if (pastes && text) await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await keyboard.press(replaces ? "Control+A" : "Control+End");
    if (!text) await keyboard.press("Backspace");
    else if (pastes) await keyboard.press("Control+V");
    else await keyboard.type(text);
  }

  /** Gives the page one frame to draw what it has just been told. See witness.js for the result. */
  look() {
    return this.page.evaluate("new Promise(requestAnimationFrame).then(() => witness.look())");
  }

  cut() {
    this.isCut = true;
    this.#line.cut();
  }

  /** A phone tells the page when its network is back, which saves the wait for the next try. */
  async mend() {
    this.isCut = false;
    this.#line.mend();
    await this.page.evaluate("dispatchEvent(new Event('online'))");
  }

  /** With no connection, a reloaded page has no question to show. So a tab that is cut off is mended first. */
  async reload() {
    if (!this.isCut) return void (await this.page.reload());
    const address = this.page.url();
    await this.page.goto("about:blank");
    await this.mend();
    await this.page.goto(address);
  }
}
