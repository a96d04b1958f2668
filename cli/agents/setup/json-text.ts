// Changes JSON in place. jsonc-parser's own `modify` reformats the neighbours of a change, and moves their comments.
import { applyEdits, type Edit, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { isRecord } from "../../../protocol/plain-data.ts";
import { type FileSyntax, lineBreakOf } from "./settings-file.ts";

/** Space and comments, then a comma. */
const NEXT_COMMA = /(?:\s|\/\/.*(?!.)|\/\*(?:(?!\*\/)[\s\S])*\*\/)*,/y;

const endOf = ({ offset, length }: Node): number => offset + length;
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const deletion = (offset: number, end: number): Edit => ({ offset, length: end - offset, content: "" });
const endOfTextBefore = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
const indentStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

function commaAfter(text: string, node: Node): number | undefined {
  NEXT_COMMA.lastIndex = endOf(node);
  return NEXT_COMMA.test(text) ? NEXT_COMMA.lastIndex - 1 : undefined;
}

const rendered = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, null, indentStep(text)).replaceAll("\n", lineBreakOf(text) + indent);

function append(text: string, parent: Node, label: string, value: unknown): Edit[] {
  const last = parent.children?.at(-1);
  const closing = endOf(parent) - 1;
  const isOneLine = !text.slice(parent.offset, closing).includes("\n");
  if (last && isOneLine) return [insertion(endOf(last), `, ${label}${JSON.stringify(value)}`)];

  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + indentStep(text);
  const hasTrailingComma = last && commaAfter(text, last) !== undefined;
  const item = `${lineBreakOf(text)}${indent}${label}${rendered(text, value, indent)}${hasTrailingComma ? "," : ""}`;
  return [
    ...(last && !hasTrailingComma ? [insertion(endOf(last), ",")] : []),
    insertion(endOfTextBefore(text, closing), isOneLine ? item + lineBreakOf(text) + outer : item),
  ];
}

function remove(text: string, parent: Node, node: Node): Edit[] {
  const [opened, closing] = [parent.offset + 1, endOf(parent) - 1];
  const rest = text.slice(opened, node.offset) + text.slice(endOf(node), closing);
  if (rest.trim() === "") return [deletion(opened, closing)];

  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const start = endOfTextBefore(text, node.offset);
  // A line break stays where the line goes on, since it may end a comment.
  const keepsBreak = text.slice(start, node.offset).includes("\n") && !/^,?[ \t]*\r?\n/.test(text.slice(endOf(node)));
  const item = deletion(keepsBreak ? node.offset : start, endOf(node));
  return comma === undefined ? [item] : [item, deletion(comma, comma + 1)];
}

function nextInObject(text: string, node: Node, wanted: Record<string, unknown>): Edit[] | undefined {
  const properties = node.children ?? [];
  // Of two with one name, the last counts.
  const byName = new Map<string, Node>(properties.map((property) => [property.children?.[0]?.value, property]));
  for (const [name, property] of byName) {
    if (!Object.hasOwn(wanted, name)) return remove(text, node, property);
    const edits = nextEdits(text, property.children?.[1] ?? property, wanted[name]);
    if (edits) return edits;
  }
  const added = Object.keys(wanted).find((name) => !byName.has(name));
  return added === undefined ? undefined : append(text, node, `${JSON.stringify(added)}: `, wanted[added]);
}

function nextInArray(text: string, node: Node, wanted: unknown[]): Edit[] | undefined {
  const items = node.children ?? [];
  for (const [index, item] of items.entries()) {
    const edits = index < wanted.length ? nextEdits(text, item, wanted[index]) : [];
    if (edits) return items.length > wanted.length ? remove(text, node, item) : edits;
  }
  return items.length < wanted.length ? append(text, node, "", wanted[items.length]) : undefined;
}

/** What mends the first difference, if there is one. */
function nextEdits(text: string, node: Node, wanted: unknown): Edit[] | undefined {
  if (node.type === "object" && isRecord(wanted)) return nextInObject(text, node, wanted);
  if (node.type === "array" && Array.isArray(wanted)) return nextInArray(text, node, wanted);
  if (node.value === wanted) return undefined;
  return [{ offset: node.offset, length: node.length, content: rendered(text, wanted, indentAt(text, node.offset)) }];
}

function patch(original: string, wanted: Record<string, unknown>): string {
  for (let text = original; ; ) {
    const root = parseTree(text, [], { allowTrailingComma: true });
    const start = text.trim() && text.trimEnd() + lineBreakOf(text);
    if (!root) return start + rendered(text, wanted, "") + lineBreakOf(text);
    const edits = nextEdits(text, root, wanted);
    if (!edits) return text;
    text = applyEdits(text, edits);
  }
}

/** As strict as the agent that reads it, so that no file passes here which the agent would refuse. */
export const json = (allows: { comments?: true; trailingCommas?: true } = {}): FileSyntax => ({
  patch,
  parse(text) {
    const errors: ParseError[] = [];
    const options = { disallowComments: !allows.comments, allowTrailingComma: allows.trailingCommas };
    const value: unknown = parse(text, errors, { ...options, allowEmptyContent: true });
    const [error] = errors;
    if (!error) return value === undefined ? {} : value;
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw new Error(`${cause.toLowerCase()} in line ${text.slice(0, error.offset).split("\n").length}`);
  },
});
