// Changes TOML in place.
import { parse, patch } from "@decimalturn/toml-patch";
import { isRecord } from "../../../protocol/plain-data.ts";
import { valueAt } from "./settings.ts";
import type { FileSyntax } from "./settings-file.ts";

/** Starts a table at the end. The library would put it on one line, under a comment that is about something else. */
function withTable(text: string, path: string[]): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" ? "" : lineBreak.repeat(text.endsWith("\n") ? 1 : 2);
  const longer = `${text}${gap}[${path.join(".")}]${lineBreak}`;
  try {
    parse(longer);
    return longer;
  } catch {
    // Its parent is an inline table, which nothing can be added to from outside.
    return text;
  }
}

export const toml: FileSyntax = {
  parse: (text) => parse(text),
  patch(text, wanted) {
    const current: unknown = parse(text);
    const newTables = Object.entries(wanted)
      .flatMap(([parent, table]) => (isRecord(table) ? Object.keys(table).map((name) => [parent, name]) : []))
      .filter((path) => isRecord(valueAt(wanted, path)) && valueAt(current, path) === undefined);
    return patch(newTables.reduce(withTable, text), wanted);
  },
};
