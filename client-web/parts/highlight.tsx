// Code in colour, as elements. Prism only splits the text.
import type { ComponentChildren } from "preact";
import "prismjs/components/prism-core.js";
import "prismjs/components/prism-markup.js";
import "prismjs/components/prism-css.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-javascript.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-sql.js";
import "prismjs/components/prism-yaml.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-java.js";

// Prism's language files expect it as a global.
declare const Prism: typeof import("prismjs");

const DIFF_CLASSES: [RegExp, string][] = [
  [/^(?:diff |--- (?:a\/|\/dev\/null)|\+\+\+ (?:b\/|\/dev\/null))/, "file"],
  [/^\+/, "added"],
  [/^-/, "removed"],
  [/^@/, "hunk"],
];
const ALIASES = new Map([
  ["jsx", "js"],
  ["tsx", "ts"],
  ["rs", "rust"],
  ["cpp", "c"],
  ["jsonc", "json"],
]);
/** Some patterns take quadratic time on a long line. */
const LONGEST_LINE = 1000;

const INDENT = /^[ \t]*/;
const SIGN_AND_INDENT = /^[-+]?[ \t]*/;

/** The tokens of each line. A token that spans lines, such as a comment, is drawn on each. */
function byLine(tokens: Prism.TokenStream): ComponentChildren[][] {
  if (typeof tokens === "string") return tokens.split("\n").map((text) => [text]);
  if (!Array.isArray(tokens))
    return byLine(tokens.content).map((line) => [<span data-token={tokens.type}>{line}</span>]);
  const lines: ComponentChildren[][] = [[]];
  for (const [first = [], ...rest] of tokens.map(byLine)) {
    lines.at(-1)?.push(...first);
    lines.push(...rest);
  }
  return lines;
}

function coloured(lines: string[], language: string): ComponentChildren[] {
  const name = ALIASES.get(language) ?? language;
  const grammar = Object.hasOwn(Prism.languages, name) && Prism.languages[name];
  const canSplit = typeof grammar === "object" && lines.every(({ length }) => length <= LONGEST_LINE);
  return canSplit ? byLine(Prism.tokenize(lines.join("\n"), grammar)) : lines;
}

export const isDiff = (language: string): boolean => language === "diff" || language === "patch";

export const columnsOf = (indent: string): number => indent.replaceAll("\t", "    ").length;

/** Each line is an element, so that what wraps can hang under the line's own indent. */
export function highlighted(lines: string[], language: string): ComponentChildren {
  const leads = lines.map((line) => (isDiff(language) ? SIGN_AND_INDENT : INDENT).exec(line)?.[0] ?? "");
  const bodies = lines.map((line, at) => line.slice(leads[at]?.length));
  return coloured(bodies, language).map((body, at) => {
    const lead = leads[at] ?? "";
    const change = isDiff(language) ? DIFF_CLASSES.find(([start]) => start.test(lines[at] ?? ""))?.[1] : undefined;
    return (
      <span class={`line ${change ?? ""}`} style={{ "--indent": columnsOf(lead) }}>
        {lead && <span class="lead">{lead}</span>}
        {body}
        {"\n"}
      </span>
    );
  });
}
