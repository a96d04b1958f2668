// The steps that a round is made of. Some are several actions, in an order that chance alone would seldom find.
import { setTimeout as sleep } from "node:timers/promises";
import * as act from "./actions.js";
import { kindOf, MESSAGE, NONE_ROW, nameOfField, OWN_ROW } from "./questions.js";

/** Gives a tab that is back online the time to send what it kept. No verdict depends on it. */
const CATCH_UP_MS = 150;

/** A question of one of these kinds, if the call has any. Most steps go to the same one, so that they meet. */
function somePage({ questions, favourite }, dice, ...kinds) {
  const pages = [...questions.keys()].filter((page) => kinds.includes(kindOf(questions[page])));
  return pages.includes(favourite) && dice.chance(0.6) ? favourite : dice.pick(pages);
}

function someField(round, dice) {
  const page = somePage(round, dice, "single", "multi", "text");
  const { options } = round.questions[page];
  if (dice.chance(0.15)) return MESSAGE;
  return options && dice.chance(0.5) ? { kind: "note", page, row: dice.pick(options) } : { kind: "custom", page };
}

function someRow({ questions }, page, dice) {
  const { options, multiSelect } = questions[page];
  return dice.pick([...options, ...options, OWN_ROW, ...(multiSelect ? [NONE_ROW] : [])]);
}

const someWay = (dice) => ({ replaces: dice.chance(0.25), pastes: dice.chance(0.35) });

const someText = ({ words }, dice) =>
  Array.from({ length: dice.between(1, 2) }, () => words.fresh(dice)).join(dice.pick([" ", " ", "\n"]));

async function pickElsewhere(round, page, label) {
  if (await round.second.pick(page, label)) round.sayElsewhere(`select “${label}”`);
}

/** `ending` is `save`, `leave`, or `stay` to keep the editor open. */
async function writeElsewhere(round, field, text, { replaces, ending: wanted }) {
  const { second } = round;
  if (!(await second.open(field))) return;
  const ending = wanted === "save" && !second.maySave ? "leave" : wanted;
  const end = { save: "and press Enter", leave: "and close the editor", stay: "and keep the editor open" }[ending];
  const typing = `${replaces ? "select all and " : ""}type ${JSON.stringify(text)}`;
  round.sayElsewhere(`${typing} in ${nameOfField(field, round.questions)}, ${end}`);
  await second.type(text, { replaces });
  if (ending !== "stay") await second[ending]();
}

async function reconnect(round) {
  await act.mend(round);
  await sleep(CATCH_UP_MS);
}

/** Each row is a weight, the kinds of question of which the step needs one, and the step. It is given such a page. */
const STEPS = [
  [8, ["single", "multi"], (round, dice, page) => act.choose(round, page, someRow(round, page, dice))],
  [
    4,
    ["single", "multi"],
    (round, dice, page) => act.chooseWithDoubleTap(round, page, someRow(round, page, dice), dice),
  ],
  [2, ["single", "multi", "secret"], (round, _, page) => act.clear(round, page)],
  [9, [], (round, dice) => act.write(round, someField(round, dice), someText(round, dice), someWay(dice))],
  [1, [], (round, dice) => act.write(round, someField(round, dice), "", { replaces: true })],
  [
    1,
    ["single", "multi"],
    async function noteOwnAnswer(round, dice, page) {
      await act.write(round, { kind: "custom", page }, someText(round, dice));
      await act.write(round, { kind: "note", page, row: OWN_ROW }, someText(round, dice));
    },
  ],
  [4, ["secret"], (round, dice, page) => act.writeSecret(round, page, dice.pick([0, 1, 1, 4]), someWay(dice))],
  [
    4,
    ["secret"],
    async function correctSecret(round, dice, page) {
      await act.writeSecret(round, page, 1, { replaces: true, pastes: true });
      if (dice.chance(0.3)) await act.clear(round, page);
      await act.writeSecret(round, page, dice.pick([0, 1, 4, 4]), { replaces: true, pastes: true });
    },
  ],
  [2, ["single", "multi"], (round, dice, page) => act.cancelChat(round, page, round.words.fresh(dice))],
  [1, [], (round, dice) => act.submit(round, dice.chance(0.3) ? { againAfterMs: 80 } : undefined)],
  [5, [], (round) => (round.tab.isCut ? reconnect(round) : act.cut(round))],
  [2, [], act.reload],
  [2, [], act.visitList],
  [4, [], (round) => round.switchTab()],
  [2, [], (round) => round.askAgain()],
  [3, ["single", "multi"], (round, dice, page) => pickElsewhere(round, page, dice.pick(round.questions[page].options))],
  [
    4,
    [],
    (round, dice) =>
      writeElsewhere(round, someField(round, dice), someText(round, dice), {
        ...someWay(dice),
        ending: dice.pick(["save", "save", "leave", "stay"]),
      }),
  ],
  [
    2,
    ["single"],
    async function changeMindOffline(round, dice, page) {
      const { options } = round.questions[page];
      const label = dice.pick(options);
      const row = dice.pick(options.filter((each) => each !== label));
      await act.cut(round);
      await act.choose(round, page, label);
      await act.write(round, { kind: "note", page, row }, someText(round, dice));
      await act.choose(round, page, label);
      await reconnect(round);
    },
  ],
  [
    3,
    ["single"],
    async function chooseApart(round, dice, page) {
      const { options } = round.questions[page];
      const newer = dice.pick(round.choices.neverChecked(page, options)) ?? dice.pick(options);
      await act.cut(round);
      await act.choose(round, page, dice.pick(options.filter((each) => each !== newer)));
      await pickElsewhere(round, page, newer);
      await reconnect(round);
    },
  ],
  [
    3,
    [],
    async function writeApart(round, dice) {
      const [field, [here, there], replaces] = [someField(round, dice), round.words.pair(dice), dice.chance(0.6)];
      await act.cut(round);
      await act.write(round, field, here, { replaces });
      if (dice.chance(0.6)) await writeElsewhere(round, field, there, { replaces, ending: "save" });
      else {
        await round.switchTab();
        await act.write(round, field, there, { replaces });
        await round.switchTab();
      }
      await reconnect(round);
    },
  ],
  [
    2,
    [],
    async function correctUnderOpenEditor(round, dice) {
      const field = someField(round, dice);
      await writeElsewhere(round, field, someText(round, dice), { ending: "stay" });
      await act.write(round, field, someText(round, dice), someWay(dice));
      if (!round.second.maySave) return;
      round.sayElsewhere("press Enter");
      await round.second.save();
    },
  ],
];

/** Submit with nothing answered brings a warning, which the next tap takes away again. */
export async function submitTooEarly(round, dice) {
  await act.submit(round);
  const page = somePage(round, dice, "single");
  if (page !== undefined) await act.chooseWithDoubleTap(round, page, dice.pick(round.questions[page].options), dice);
}

export async function takeStep(round, dice) {
  const kinds = round.questions.map(kindOf);
  const possible = STEPS.filter(([, needs]) => needs.length === 0 || needs.some((kind) => kinds.includes(kind)));
  const [, needs, step] = dice.weighted(possible.map((row) => [row[0], row]));
  await step(round, dice, somePage(round, dice, ...needs));
  if (dice.chance(0.4)) await act.pickAmongRivals(round, dice);
}

/** Does what a refusal may have asked for. After a cancel, a secret must be typed again even if its box is full. */
export async function removeObstacles(round, dice, form) {
  for (const _ of form.rivals) await act.pickAmongRivals(round, dice);
  for (const [page, question] of round.questions.entries()) {
    const { text, rows } = form.cards[page];
    const hasText = text.trim() !== "";
    const hasAnswer = question.options
      ? rows.some(({ label, isChecked }) => isChecked && (label !== OWN_ROW || hasText))
      : hasText;
    if (question.secret) {
      if (round.refusals > 1 || (question.required && !hasText))
        await act.writeSecret(round, page, 1, { replaces: true });
    } else if (hasAnswer ? round.refusals < 3 : !question.required) continue;
    else if (question.options) await act.choose(round, page, dice.pick(question.options));
    else await act.write(round, { kind: "custom", page }, round.words.fresh(dice));
  }
}
