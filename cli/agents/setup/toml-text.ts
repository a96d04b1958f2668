// Changes TOML in place. The library counts the comments above a table as the end of the table before, and would
// delete them with that or put new keys below them. So whole lines are added and cut here, and it does the rest.
import { parse, parseDocument, patch, stringify } from "@decimalturn/toml-patch";
import { fieldsIn, isRecord } from "../../../protocol/plain-data.ts";
import { valueAt } from "./rules.ts";
import { type FileSyntax, lineBreakOf } from "./settings-file.ts";

type Item = ReturnType<typeof parseDocument>["cst"][number];

const entriesOf = (table: unknown): [string, unknown][] => Object.entries(fieldsIn(table));

function withHeader(text: string, path: string[]): string {
  const lineBreak = lineBreakOf(text);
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

/** False for a table below a list of tables, which is never ours. */
const isUnwanted = (wanted: unknown, [name = "", ...rest]: string[]): boolean =>
  isRecord(wanted) && (wanted[name] === undefined || (rest.length > 0 && isUnwanted(wanted[name], rest)));

/** A table reaches from its header to its last value. The keys above the first header are a table with no path. */
function withTablesFitted(text: string, wanted: Record<string, unknown>): string {
  const { cst, toJsObject: current } = parseDocument(text);
  const lines = (text.endsWith("\n") ? text : text + lineBreakOf(text)).split(/(?<=\n)/);

  function fitKeys(path: string[], items: Item[], firstLine: number): void {
    const pairs = items.filter((item) => item.type === "KeyValue");
    const newLines = entriesOf(valueAt(wanted, path))
      .filter(([name]) => valueAt(current, [...path, name]) === undefined)
      .map(([name, value]) => stringify({ [name]: value }).trimEnd() + lineBreakOf(text));
    lines.splice(pairs.at(-1)?.loc.end.line ?? firstLine, 0, ...newLines);
    for (const { key, loc } of pairs.toReversed()) {
      if (isUnwanted(wanted, [...path, ...key.value]))
        lines.splice(loc.start.line - 1, loc.end.line - loc.start.line + 1);
    }
  }

  for (const table of cst.toReversed()) {
    if (table.type !== "Table") continue;
    const path = table.key.item.value;
    const header = table.key.loc.start.line - 1;
    const end = (table.items.findLast(({ type }) => type !== "Comment") ?? table.key).loc.end.line;
    const start = lines[header - 1]?.trim() === "" ? header - 1 : header;
    if (isUnwanted(wanted, path)) lines.splice(start, end - start);
    else fitKeys(path, table.items, end);
  }
  // An editor reads a `#:schema` line only at the top.
  fitKeys([], cst, text.startsWith("#:") ? 1 : 0);
  return lines.join("");
}

export const toml: FileSyntax = {
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      // Its message quotes the file, which may hold a key.
      const { line } = error as { line?: number };
      throw new Error(`invalid TOML${line ? ` in line ${line}` : ""}`);
    }
  },
  patch(text, wanted) {
    const current: unknown = parse(text);
    const newTables = entriesOf(wanted)
      .flatMap(([parent, table]) => entriesOf(table).map(([name]) => [parent, name]))
      .filter((path) => isRecord(valueAt(wanted, path)) && valueAt(current, path) === undefined);
    return patch(withTablesFitted(newTables.reduce(withHeader, text), wanted), wanted);
  },
};
