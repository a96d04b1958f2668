// The single things that the person does. Each one acts in the round's current tab, and says what it did.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { checkedIn } from "./choices.js";
import { eventually } from "./eventually.js";
import { nameOfField } from "./questions.js";

/** Waits of this length only make a later step more likely to meet something. No verdict depends on them. */
export const MOMENT_MS = 700;

/** Resolves with the taps that the document saw. `words` is left out for a tap that is part of another action. */
async function tap(round, control, words, options) {
  if (!(await round.tab.tap(control, options))) return [];
  if (words) round.say(words);
  return (await round.look()).events.filter(({ kind }) => kind === "tap");
}

export async function choose(round, page, label) {
  await tap(round, round.tab.row(page, label).locator("label").first(), `tap “${label}”`);
}

/** All that another screen or the connection can change, and that may rightly move a row. */
const surroundings = ({ cards, message, rivals, isOffline }, page) => [
  cards.map((card, at) => [card.text, card.rows.flatMap(({ note }) => note || []), at === page || checkedIn(card)]),
  [message, rivals, isOffline],
];

export async function chooseWithDoubleTap(round, page, label, dice) {
  const control = round.tab.row(page, label).locator("label").first();
  const [first] = await tap(round, control, `double-tap “${label}”`, { againAfterMs: dice.between(40, 160) });
  const { form } = await round.look();
  if (first?.input !== "radio" || first.page !== page || !form || round.mayBeClosing) return;
  const isUndisturbed = isDeepStrictEqual(surroundings(first.form, page), surroundings(form, page));
  const checked = checkedIn(form.cards[page]);
  if (isUndisturbed && round.choices.isUpToDate(round.tab, page) && !checked.includes(first.row))
    round.report(
      "A double tap checked something else",
      `It began on “${first.row}”; checked: ${checked[0] ?? "none"}.`,
    );
}

export async function clear(round, page) {
  const { tab, questions } = round;
  await tap(round, tab.button("Clear", tab.card(page)), `tap Clear on ${questions[page].tab}`);
}

/** Resolves with the box's text, or with nothing if the box is not there or did not get the focus. */
async function focus(round, box) {
  const { tab } = round;
  if ((await tab.focusedText(box)) === undefined) await tap(round, box);
  return tab.focusedText(box);
}

function howEntered(text, { replaces, pastes }) {
  if (!text) return "select all and delete";
  return `${replaces ? "select all and " : ""}${pastes ? "paste" : "type"} ${JSON.stringify(text)}`;
}

export async function write(round, field, text, how = {}) {
  const { tab, words } = round;
  const box = tab.box(field);
  if (field.kind === "note" && (await box.count()) === 0)
    await tap(round, tab.button("Add a note", tab.row(field.page, field.row)));
  if ((await focus(round, box)) === undefined) return;
  round.say(`${howEntered(text, how)} in ${nameOfField(field, round.questions)}`);
  // The space keeps two words apart, even if another screen's text arrives just before the first key.
  await tab.enter(how.replaces ? text : ` ${text}`, how);
  const hasArrived = async () => (await round.look()) && (words.haveArrived(text) || round.mayBeClosing);
  if (!(await eventually(hasArrived))) round.report("Keys were dropped", `The box never held “${text}”.`);
}

export async function writeSecret(round, page, lines, { replaces, pastes }) {
  const { tab, secrets } = round;
  const before = await focus(round, tab.box({ kind: "custom", page }));
  if (before === undefined || (lines === 0 && !before)) return;
  const text = secrets.fresh(lines);
  const how = { replaces: replaces || lines === 0 || !secrets.isWhole(before), pastes: pastes || lines > 1 };
  round.say(`${howEntered(text, how)} in the secret's box`);
  secrets.meant(tab, how.replaces ? text : before + text);
  await tab.enter(text, how);
  await round.look();
}

export async function cancelChat(round, page, text) {
  const { tab } = round;
  await tap(round, tab.button("Chat about this", tab.card(page)));
  const box = tab.page.getByRole("textbox", { name: "What do you want to talk over?" });
  if ((await focus(round, box)) !== undefined) {
    round.say(`tap Chat about this, type “${text}”, and tap Cancel`);
    round.words.cancel(text);
    await tab.enter(` ${text}`, {});
  }
  await closeDialog(round);
}

export async function closeDialog(round) {
  const dialog = round.tab.page.locator("dialog[open]");
  await eventually(async () => {
    if ((await dialog.count()) === 0) return true;
    await tap(round, round.tab.button("Cancel", dialog));
  });
}

/** Resolves with whether the page offered two texts to pick from. */
export async function pickAmongRivals(round, dice) {
  const name = dice.pick(["Use this", "Keep the one in the box", "Keep both"]);
  const buttons = round.tab.button(name);
  const count = await buttons.count();
  if (count > 0) await tap(round, buttons.nth(dice.between(0, count - 1)), `tap ${name}`);
  return count > 0;
}

export async function submit(round, options) {
  const { tab } = round;
  // Submit takes no tap just after it has refused one.
  await sleep(Math.max(0, round.lastSubmitAt + MOMENT_MS - Date.now()));
  const [first] = await tap(round, tab.button(/^Submit/), options ? "double-tap Submit" : "tap Submit", options);
  round.lastSubmitAt = Date.now();
  if (!first?.button?.includes("Submit") || tab.isCut) return;
  const isSettled = async () => {
    const obstacle = (await round.look()).form?.obstacle;
    return round.result || (obstacle && obstacle !== first.form?.obstacle);
  };
  // A second refusal for the same reason looks like a Submit that is still on its way.
  const mayLookAlike = first.form?.obstacle || first.form?.isOffline;
  if (!(await eventually(isSettled, mayLookAlike ? MOMENT_MS : undefined)) || options) round.mayBeClosing = true;
}

export async function cut(round) {
  if (round.tab.isCut) return;
  round.say("lose the connection");
  round.tab.cut();
  await eventually(async () => (await round.look()).form?.isOffline ?? true);
}

export async function mend(round) {
  const { tab } = round;
  if (!tab.isCut) return;
  round.say("get the connection back");
  await tab.mend();
  await tab.page.locator(".pill.offline").first().waitFor({ state: "detached" });
}

export async function reload(round) {
  round.say(round.tab.isCut ? "leave the page, get the connection back, and load it again" : "reload");
  await round.look();
  round.secrets.reloaded();
  await round.tab.reload();
}

export async function visitList(round) {
  const { page } = round.tab;
  round.say("go to the list and back");
  const address = page.url();
  await tap(round, page.getByRole("link", { name: /^All questions/ }));
  if (page.url() === address) await page.evaluate("location.hash = 'list'");
  await page.locator("#page-0, .result").first().waitFor({ state: "hidden" });
  await page.goBack();
}
