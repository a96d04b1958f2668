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

// Its language files find it as a global.
declare const Prism: typeof import("prismjs");

const DIFF_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
const ALIASES = new Map([
  ["jsx", "js"],
  ["tsx", "ts"],
  ["rs", "rust"],
  ["cpp", "c"],
  ["jsonc", "json"],
]);
/** Some patterns take quadratic time on a long line. */
const LONGEST_LINE = 1000;

function drawn(tokens: Prism.TokenStream): ComponentChildren {
  if (typeof tokens === "string") return tokens;
  return Array.isArray(tokens) ? tokens.map(drawn) : <span data-token={tokens.type}>{drawn(tokens.content)}</span>;
}

export function highlighted(lines: string[], language: string): ComponentChildren {
  if (language === "diff" || language === "patch")
    return lines.map((line) => <span class={`diff-line ${DIFF_CLASSES[line.charAt(0)] ?? ""}`}>{`${line}\n`}</span>);
  const code = `${lines.join("\n")}\n`;
  const name = ALIASES.get(language) ?? language;
  const grammar = Object.hasOwn(Prism.languages, name) && Prism.languages[name];
  const canSplit = typeof grammar === "object" && lines.every(({ length }) => length <= LONGEST_LINE);
  return canSplit ? drawn(Prism.tokenize(code, grammar)) : code;
}
