// A typist at the real panel and reducer, on a simulated clock.
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { OMISSIONS } from "../../../protocol/omissions.ts";
import { fuzz, scaled } from "../../support/fuzz.js";
import { bytesOfKey } from "../../support/keys.js";
import { openPanel } from "./open-panel.js";

const between = (min, max) => fc.integer({ min, max });

/** Each label, with all that names it but its row's number. Written out, so that no rule of the product's judges. */
const LISTS = [
  { "Yes, drop it": ["yes, drop it", "yes", "y"], No: ["no", "n"] },
  { No: ["no", "n"], Yes: ["yes", "y"] },
  { "No backup, drop it": ["no backup, drop it", "no backup"], "Back up first": ["back up first"] },
  { "Ja, löschen": ["ja, löschen", "ja", "y"], Nein: ["nein", "n"] },
  { 是: ["是", "y"], 否: ["否", "n"], 稍后: ["稍后"] },
  { Да: ["да", "y"], Нет: ["нет", "n"] },
  { 2: ["2"], 4: ["4"], 8: ["8"], 16: ["16"] },
  { 3.9: ["3.9"], "3.10": ["3.10"], 3.12: ["3.12"], latest: ["latest"] },
  { "Merge (squash)": ["merge (squash)"], "Merge: rebase": ["merge: rebase"], Abort: ["abort"], Wait: ["wait"] },
  { "1 day": ["1 day"], "2 weeks": ["2 weeks"], never: ["never"] },
  Object.fromEntries(Array.from({ length: 15 }, (_, at) => [`job-${at + 1}`, [`job-${at + 1}`]])),
];
const WORDS = `no not now nope abort all and a just keep wait why maybe merge more later let's Hold Just Keep Don't zero
  yes y ok ja nein nicht aber kjære mañana non jamais não mais нет да ждать 是 否 不要 いいえ 안돼 لا ｎｏ １２ 👍 day backup,
  1 2 3 4 9 12 16 0 42 2k 1st 3.12 3.1 1.2.3 v2 10:30 1/2 n/a w/o k8s job-1 job-12`.split(/\s+/);
/** The panel's one-character keys. A phrase of nothing else is a program, and is left out. */
const ONLY_SHORTCUTS = /^[jkJKnamzwlLHD1-9 ]*$/;

const phrasesAt = (list) =>
  fc
    .oneof(
      fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 4 }).map((words) => words.join(" ")),
      fc.constantFrom(...Object.values(list).flat()).chain((name) => fc.constantFrom(name, name.toUpperCase())),
    )
    .filter((phrase) => !ONLY_SHORTCUTS.test(phrase.normalize("NFKC")) || /^\d\d+$/.test(phrase));

function labelNamedBy(phrase, list) {
  const [labels, name] = [Object.keys(list), phrase.normalize("NFKC").toLowerCase()];
  const isNumbered = !labels.some((label) => /^\d/.test(label));
  return isNumbered && /^\d+$/.test(name) ? labels[name - 1] : labels.find((label) => list[label].includes(name));
}

async function press({ panel }, bytes, after) {
  for (let left = after; left > 0; left -= 150) {
    vi.advanceTimersByTime(Math.min(left, 150));
    await nextTurn();
    await nextTurn();
  }
  if (bytes) panel.handleInput(bytes);
  await nextTurn();
}

test("a phrase at a lone question gives the option that it names, the phrase itself, or nothing", async () => {
  const outcomes = { named: 0, phrase: 0, nothing: 0 };
  const cases = fc.constantFrom(...LISTS).chain((list) =>
    fc.record({
      list: fc.constant(list),
      phrase: phrasesAt(list),
      // `confirm` takes no text, and `choose` has a property of its own below.
      isScript: Object.keys(list).join() === "No,Yes" ? fc.boolean() : fc.constant(false),
      multiSelect: fc.boolean(),
      downs: between(0, Object.keys(list).length + 1),
      gaps: fc.array(between(30, 300), { minLength: 1, maxLength: 8 }),
      pause: between(30, 4000),
      enters: fc.array(between(120, 1500), { minLength: 1, maxLength: 3 }),
    }),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ({ list, phrase, isScript, multiSelect, downs, gaps, pause, enters }) => {
      const call = { question: "Which?", options: Object.keys(list), multiSelect: multiSelect && !isScript };
      const open = openPanel(call, { offersLater: true, omit: isScript ? OMISSIONS : undefined, onList() {} });
      for (let at = 0; at < downs; at++) await press(open, bytesOfKey("down"), 100);
      for (const [at, key] of [...phrase].entries()) await press(open, key, gaps[at % gaps.length]);
      expect(open.screen()).toContain(`› ${phrase}`);
      for (const [at, gap] of enters.entries()) await press(open, "\r", at === 0 ? pause : gap);
      await press(open, undefined, 300);
      const result = open.result();
      const { tab: _, answer, answers = [answer], ...rest } = result?.answers[0] ?? {};
      const got = { ...result, answers: answers.filter(Boolean), ...rest };
      const outcome = !result ? "nothing" : got.answers.length > 0 ? "named" : "phrase";
      outcomes[outcome]++;
      if (outcome === "named") expect(got).toEqual({ cancelled: false, answers: [labelNamedBy(phrase, list)] });
      if (outcome === "phrase") expect(got).toEqual({ cancelled: false, answers: [], custom: phrase });
      expect(open.shown.closing?.pending).toBeUndefined();
    }),
    fuzz(300),
  );
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(scaled(10));
});

test("in `choose`, a phrase gives the option that it names, one that holds all its words, or nothing", async () => {
  const cases = fc
    .constantFrom(...LISTS.slice(6))
    .chain((list) => fc.tuple(fc.constant(list), phrasesAt(list), between(0, 3), between(30, 300)));
  await fc.assert(
    fc.asyncProperty(cases, async ([list, phrase, downs, gap]) => {
      const labels = Object.keys(list);
      const open = openPanel({ question: "Which?", options: labels }, { omit: OMISSIONS });
      for (const key of [...Array(downs).fill(bytesOfKey("down")), ...phrase, "\r", ""]) await press(open, key, gap);
      await press(open, undefined, 300);
      const holdsWords = (label) => phrase.split(" ").every((word) => label.toLowerCase().includes(word.toLowerCase()));
      expect(open.result()?.answers[0].answer).toBe(labelNamedBy(phrase, list) ?? labels.find(holdsWords));
    }),
    fuzz(100),
  );
});

const OPTIONS = ["SQLite", "Postgres", "Redis"];
/** The keys of each way to answer, and the answer. */
const WAYS = [
  [["enter"], "SQLite"],
  [["down", "enter"], "Postgres"],
  [["j", "j", "enter"], "Redis"],
  [["2", "enter"], "Postgres"],
  [["3", "space", "enter"], "Redis"],
  [["j", "k", "space", "space", "enter"], "SQLite"],
  [[..."redis", "enter"], "Redis"],
  [[..."no more", "enter"], "no more"],
];

test("a person who reads each question and answers at two to five keys a second loses no key", async () => {
  const question = fc.record({ way: fc.constantFrom(...WAYS), reading: between(800, 2500) });
  const questionnaire = fc.record({
    pages: fc.array(question, { minLength: 1, maxLength: 3 }),
    isOpened: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(questionnaire, { minLength: 2, maxLength: 4 }),
      fc.array(between(200, 500), { minLength: 1, maxLength: 8 }),
      async (questionnaires, gaps) => {
        let [keyboard, pressed] = [undefined, 0];
        const gap = () => gaps[pressed++ % gaps.length];
        for (const { pages, isOpened } of questionnaires) {
          if (isOpened) void keyboard?.opening();
          const questions = pages.map((_, at) => ({ question: `Question ${at}?`, options: OPTIONS }));
          const open = openPanel({ questions }, { guarded: true, keyboard });
          keyboard = open.keyboard;
          for (const { way, reading } of pages)
            for (const [at, key] of way[0].entries()) await press(open, bytesOfKey(key), at === 0 ? reading : gap());
          if (pages.length > 1) await press(open, "\r", gap());
          await press(open, undefined, 150);
          expect(open.result().answers.map(({ answer, custom }) => answer ?? custom)).toEqual(
            pages.map(({ way }) => way[1]),
          );
        }
      },
    ),
    fuzz(40),
  );
});
