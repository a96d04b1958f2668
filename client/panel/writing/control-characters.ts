// pi-tui's editor drops or rewrites tabs and control characters, and some must never reach a screen. So while text is
// in the editor, each is a visible sign followed by a variation selector that says which character it stands for.
// `[` is replaced in the same way, or the editor would take typed text for the marker of a paste, and expand it.
import { cleanText } from "../../../protocol/clean-text.ts";

const FIRST_SELECTOR = 0xe0100;
const SPECIAL = /[[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const SIGNS: Record<string, string> = { "\t": "⇥", "[": "[" };
const SIGN = /([[⇥␦])([\u{e0100}-\u{e01ef}])/gu;
/** Fewer than the 240 selectors: only `SIGNS` and what `cleanText` would change get here. */
const originals = [""];

function signFor(character: string): string {
  if (!originals.includes(character)) originals.push(character);
  return (SIGNS[character] ?? "␦") + String.fromCodePoint(FIRST_SELECTOR + originals.indexOf(character));
}

/** Stands for no text at all. */
export const NOTHING = signFor("");

export const withSigns = (text: string): string =>
  text.replace(SPECIAL, (character) =>
    character in SIGNS || cleanText(character) !== character ? signFor(character) : character,
  );

export const withOriginals = (text: string): string =>
  text.replace(SIGN, (whole, _, selector) => originals[selector.codePointAt(0) - FIRST_SELECTOR] ?? whole);

export const signsOnly = (line: string): string => line.replace(SIGN, "$1");
