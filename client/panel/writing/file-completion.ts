// `@` completes a file, as in pi's prompt. Nothing else that pi-tui's provider completes belongs in an answer.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type AutocompleteItem, type AutocompleteProvider, CombinedAutocompleteProvider } from "@mariozechner/pi-tui";
import { cleanLine } from "../../../protocol/clean-text.ts";
import { withOriginals, withSigns } from "./control-characters.ts";

/** Debian names it `fdfind`. */
const FINDER_NAMES = ["fd", "fdfind", "fd.exe"];

export const mentionBefore = (lines: string[], line: number, column: number): string | undefined =>
  /(?:^|\s)(@"[^"]*|@\S*)$/.exec(lines[line]?.slice(0, column) ?? "")?.[1];

const finderIn = (toolsFolder: string | undefined): string | undefined =>
  [toolsFolder, ...(process.env.PATH ?? "").split(delimiter)]
    .flatMap((folder) => (folder ? FINDER_NAMES.map((name) => join(folder, name)) : []))
    .find((path) => existsSync(path));

/** A file's name is whatever someone called it. */
const asText = ({ value, label, description }: AutocompleteItem): AutocompleteItem => ({
  value: withSigns(value.startsWith("@") ? value : `@${value}`),
  label: cleanLine(label),
  description: description && cleanLine(description),
});

/** `suggested` is called just before the editor's list changes. */
export function fileCompletion(
  folder: string,
  toolsFolder: string | undefined,
  suggested: () => void,
): AutocompleteProvider {
  let made: CombinedAutocompleteProvider | undefined;
  const files = (): CombinedAutocompleteProvider =>
    (made ??= new CombinedAutocompleteProvider([], folder, finderIn(toolsFolder)));
  return {
    async getSuggestions(lines, line, column, { signal }) {
      const prefix = mentionBefore(lines, line, column);
      const ask = async (text: string): Promise<AutocompleteItem[] | undefined> =>
        (await files().getSuggestions([text], 0, text.length, { signal, force: true }))?.items;
      // With the `@`, fd searches the whole folder. Without it the path so far is listed, which needs no fd.
      const items = prefix && ((await ask(withOriginals(prefix))) ?? (await ask(withOriginals(prefix.slice(1)))));
      suggested();
      return prefix && items ? { prefix, items: items.map(asText) } : null;
    },
    // The list may be a key or two behind the text.
    applyCompletion: (lines, line, column, item, prefix) =>
      files().applyCompletion(lines, line, column, item, mentionBefore(lines, line, column) ?? prefix),
    shouldTriggerFileCompletion: () => false,
  };
}
