// Which option a typed text names. Every screen that takes typing at a list goes by these rules. Pure.
import { cleanLine } from "../clean-text.ts";
import { plainLine } from "../rich-text/plain-text.ts";
import { bareLabel } from "./labels.ts";

const YES = "yes ja oui sí si sì sim tak evet да так 是 是的 はい 예 네".split(" ");
const NO = "no nein non não nee nej nei nie hayır нет ні 否 不是 いいえ 아니요 아니오".split(" ");
/** The options of an approval or a plan, with the word that a person would type for each. */
const VERDICTS = new Map(Object.entries({ allow: "yes", approve: "yes", deny: "no", "send back": "no" }));
/** A longer text is a paste and no name. Normalizing it could take quadratic time. */
const LONGEST_NAME = 1000;
/** Where a label's remark starts. The mark in `2,500` or `10:30` is part of a number. */
const REMARK = /[([{【、]|(?<!\d)[,:]|[,:](?!\d)/;

/** Width and spacing tell no two names apart. */
const keyOf = (text: string): string =>
  text
    .slice(0, LONGEST_NAME + 1)
    .normalize("NFKC")
    .replace(/\s+/g, " ")
    .replace(/ ?[,、] ?/g, ",")
    .trim();

/** A label as written, as a screen without styles shows it, and last as one with styles does. */
function formsOf(label: string): string[] {
  const written = cleanLine(label);
  const plain = plainLine(bareLabel(written));
  return [written, bareLabel(written), plainLine(written), plain, plain.replaceAll("`", "")].map(keyOf);
}

const shownForm = (label: string): string => keyOf(plainLine(bareLabel(cleanLine(label))).replaceAll("`", ""));
const headOf = (shown: string): string => (shown.toLowerCase().split(REMARK, 1)[0] ?? "").trim();
const letterFor = (word: string): string[] => (YES.includes(word) ? ["y"] : NO.includes(word) ? ["n"] : []);
const verdictOf = (shown: string): string | undefined => VERDICTS.get(shown.toLowerCase());
const letterOfHead = (shown: string): string[] => letterFor(verdictOf(shown) ?? headOf(shown).replace(/[.!。]$/, ""));

/** The option of each name. A name that two options share stands for neither. */
function byName(namesOfEach: string[][]): Map<string, number | undefined> {
  const options = new Map<string, number | undefined>();
  namesOfEach.forEach((names, index) => {
    for (const name of new Set(names)) if (name) options.set(name, options.has(name) ? undefined : index);
  });
  return options;
}

/** Among labels such as `2`, `4` and `8`, a row's number would be taken for a label. */
export const areNumbered = (labels: string[]): boolean =>
  // Only a label that starts with a digit or a mark needs reading, and a call may have thousands.
  !labels.some((label) => !/^[A-Za-z]/.test(label) && /^\p{Nd}/u.test(shownForm(label)));

/** Whether the options are a Yes and a No, and nothing else. */
export const areYesAndNo = (labels: string[]): boolean =>
  labels.length === 2 && labels.map(shownForm).flatMap(letterOfHead).sort().join("") === "ny";

/** Finds the option that a text names by its label. Markup and case decide only between labels that differ in nothing else. */
export function labelFinder(labels: string[]): (text: string) => number | undefined {
  const forms = labels.map(formsOf);
  const shown = forms.map((each) => each.at(-1) ?? "");
  const exact = [forms.map((each) => each.slice(0, 1)), forms].map(byName);
  const anyCase = [
    forms.map((each) => each.map((form) => form.toLowerCase())),
    shown.map((form) => [headOf(form)]),
    shown.map(letterOfHead),
    shown.map((form) => [verdictOf(form) ?? ""]),
  ].map(byName);
  return (text) => {
    if (text.length > LONGEST_NAME) return undefined;
    const key = keyOf(text);
    const lower = key.toLowerCase();
    return exact.find((names) => names.has(key))?.get(key) ?? anyCase.find((names) => names.has(lower))?.get(lower);
  };
}

const finders = new WeakMap<string[], ReturnType<typeof labelFinder>>();

/**
 * The index of the option that a text names: by its whole label, by the part before a comma, colon or bracket, by `y`
 * or `n` for a Yes or a No, or by its row's number. Pass the same array for each key, so that the labels are read once.
 */
export function optionNamedBy(text: string, labels: string[]): number | undefined {
  const key = keyOf(text);
  if (/^[1-9]\d*$/.test(key) && areNumbered(labels)) return Number(key) <= labels.length ? Number(key) - 1 : undefined;
  const find = finders.get(labels) ?? labelFinder(labels);
  finders.set(labels, find);
  return find(text);
}

/** The letters that a person would press to answer here, such as `n` for No. None of them may work as a shortcut. */
export function answerLetters(labels: string[]): string {
  const heads = labels.map((label) => headOf(shownForm(label)));
  // Beside a Yes, `n` means no even where no option is called that.
  const hasYes = heads.some((head) => letterFor(head.split(/[ .!]/, 1)[0] ?? "")[0] === "y");
  const letters = heads.flatMap((head) => (/^[a-z]$/.test(head) ? head : letterOfHead(head)));
  return [...new Set([...letters, ...(hasYes ? "yn" : "")])].sort().join("");
}

/** The options that hold every word of the filter. */
export function optionsMatching(
  { options }: { options: { label: string; description?: string }[] },
  filter: string,
): number[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return options.flatMap(({ label, description = "" }, row) =>
    words.every((word) => `${label}\n${description}`.toLowerCase().includes(word)) ? [row] : [],
  );
}
