// An approval's input as rich text that every screen draws character for character.
import type { InputPart } from "../schemas/agent-wait.ts";

/** Controls, format characters, odd spaces and blanks. The joiners and selectors inside an emoji are left alone. */
const INVISIBLE =
  String.raw`(?![\n\t ]|(?<=\p{ExtPict})\ufe0f|(?<=[\p{ExtPict}\p{EMod}]\ufe0f?)\u200d\p{ExtPict})` +
  String.raw`[\p{C}\p{Z}\p{DI}\u2800\ufffc]`;
/** A shell reads a backslash before a space and one before a line break differently, though both look the same. */
const BLANK_AT_THE_END = /[ \t]$/gm;
/** Without a language, a block that looks like a drawing would be cut into strips. */
const LANGUAGES = { shell: "sh", diff: "diff", other: "raw" };

const nameOf = (character: string): string =>
  `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`;

/** Writes each character that could not be seen as its code, such as ⟨U+202E⟩. */
export const spelledOut = (text: string): string => text.replace(new RegExp(INVISIBLE, "gu"), nameOf);

export const longestRunOfBackticks = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0);

/** A name may come from a model, as a field of a tool's input does. Only a plain name is read as prose. */
function labelLine(label: string): string {
  const name = spelledOut(label).replace(/[\n\t`]/g, nameOf);
  return /^[A-Za-z][\w ,'-]*$/.test(name) ? `${name}:` : `\`${name}\`:`;
}

function blockOf({ label, text, as }: InputPart): string {
  const shown = as === "shell" ? spelledOut(text).replace(BLANK_AT_THE_END, nameOf) : spelledOut(text);
  const fence = "`".repeat(Math.max(3, longestRunOfBackticks(shown) + 1));
  const block = shown ? `${fence}${LANGUAGES[as ?? "other"]}\n${shown}\n${fence}` : "(empty)";
  return label ? `${labelLine(label)}\n${block}` : block;
}

export const exactText = (parts: InputPart[]): string => parts.map(blockOf).join("\n");
