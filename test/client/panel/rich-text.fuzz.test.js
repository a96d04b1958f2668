// The oracles share nothing with the reader. One builds a text along with what it says, and one only compares characters.
import { visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { expect, it } from "vitest";
import { richLine, richText } from "../../../client/panel/draw/rich-text.ts";
import { blocksOf } from "../../../protocol/rich-text/blocks.ts";
import { plainText } from "../../../protocol/rich-text/plain-text.ts";
import { fuzz } from "../../support/fuzz.js";
import { themes, unstyled } from "./colours.js";

const WORDS = ["a", "word", "日本語", "한국어", "👩‍👩‍👧", "🇯🇵", "e\u0301", "ｶﾞ", "x".repeat(30), "9"];
const LOOKALIKES = [
  ...["src/**/*.js", "**/*.ts", "lib/**", "__init__", "a ** b", "2**8", "a**b**", "**kwargs", "*a*", "_a_", "~~a~~"],
  ...["\\*", "\\n", "&amp;", "<b>", "$x$", "[a]", "[a](b)", "(", ")", "#", "-", "+", ">", "1.", "a\\_b"],
];
const width = fc.oneof(fc.integer({ min: 2, max: 12 }), fc.integer({ min: 2, max: 100 }));
const some = (arbitrary, maxLength) => fc.array(arbitrary, { minLength: 1, maxLength });
const words = some(fc.constantFrom(...WORDS), 3).map((all) => all.join(" "));
const anyWords = some(fc.constantFrom(...WORDS, ...LOOKALIKES), 4).map((all) => all.join(" "));

/** What is written, what a screen with styles shows, and what one without them does. */
const said = (source, shown = source, plain = shown) => ({ source, shown, plain });
const joined = (parts, separator) =>
  said(...["source", "shown", "plain"].map((form) => parts.map((part) => part[form]).join(separator)));

const span = fc.oneof(
  anyWords.map((text) => said(text)),
  words.map((text) => said(`**a ${text}**`, `a ${text}`)),
  anyWords.map((text) => said(`\`${text}\``, text, `\`${text}\``)),
  anyWords.map((text) => said(`**\`${text}\`**`, text, `\`${text}\``)),
  words.map((text) => said(`[${text}](https://x.org/a_b)`, `${text} (https://x.org/a_b)`)),
);
const prose = fc
  .tuple(fc.constantFrom("", "# ", "- ", "+ ", "  * ", "12. "), some(span, 5))
  .map(([mark, spans]) => joined([said(mark), joined(spans, " ")], ""));
const codeLine = fc.tuple(fc.constantFrom("", "  "), prose).map(([indent, { source }]) => indent + source);
const code = fc
  .tuple(fc.constantFrom("", "js", "diff"), some(codeLine, 4))
  .map(([language, lines]) => said(`\`\`\`${language}\n${lines.join("\n")}\n\`\`\``, lines.join("\n")));
const sketch = some(codeLine, 3).map((lines) => said(["┌──┐", ...lines, "└──┘"].join("\n")));
const diff = fc
  .tuple(codeLine, codeLine, codeLine)
  .map(([kept, removed, added]) => said(`a:\n a${kept}\n-a${removed}\n+a${added}`));
const table = some(fc.tuple(span, span, span), 4).map((rows) => {
  const [header, ...body] = rows.map((row) => joined(row, " | "));
  return { header, body, source: [header, said("-|-|-"), ...body].map(({ source }) => `| ${source} |`).join("\n") };
});
const documentOf = (...blocks) => some(fc.oneof(...blocks), 5).map((all) => joined(all, "\n\n"));

const SOUP = [...WORDS, ...LOOKALIKES, ..."*`[]|:~─\t\u0301\ufe0f\uff9e", "**", "**", "``", "](http://a)", "   "];
const soup = fc
  .array(fc.constantFrom(...SOUP, " ", " ", " ", "\n", "\n", "\n```\n", "\n-|-\n"), { maxLength: 40, size: "max" })
  .map((parts) => parts.join(""));

const ink = (text) => text.replace(/\s/g, "");
const sorted = (text) => [...ink(text)].sort().join("");

function textIn(data) {
  if (typeof data === "string") return data;
  if (data[Symbol.iterator]) return Array.from(data, textIn).join("");
  if (data.kind === "table") return textIn([data.header, data.rows]);
  return textIn([data.lead ?? "", data.text ?? data.spans ?? data.lines, data.url ? `(${data.url})` : ""]);
}

/** What the terminal shows, without the marks that it adds. */
function drawn(source, columns) {
  const lines = [...richText(source, columns, themes)];
  for (const line of lines) expect(visibleWidth(line)).toBeLessThanOrEqual(columns);
  const isStripMark = (line) => line.startsWith("→");
  return unstyled(lines).flatMap((line) => (isStripMark(line) ? [] : line.replace(/^[↪▪]/, "")));
}

it("prose and code say what was written, in order, on every screen", () => {
  fc.assert(
    fc.property(documentOf(prose, code), width, ({ source, shown, plain }, columns) => {
      expect(ink(textIn(blocksOf(source)))).toBe(ink(shown));
      expect(plainText(source)).toBe(plain);
      expect(ink(drawn(source, columns).join(""))).toBe(ink(shown));
    }),
    fuzz(400),
  );
});

it("code loses no space when it wraps", () => {
  fc.assert(
    fc.property(code, width, ({ source, shown }, columns) => {
      const lines = unstyled(richText(source, columns + 1, themes));
      expect(lines.join("\n").replaceAll("\n↪", "")).toBe(shown);
    }),
    fuzz(200),
  );
});

it("a diff with no fence is as written", () => {
  fc.assert(
    fc.property(diff, width, ({ source }, columns) => {
      expect(plainText(source)).toBe(source);
      expect(ink(drawn(source, columns).join(""))).toBe(ink(source));
    }),
    fuzz(100),
  );
});

it("a sketch keeps every character, in strips if it must", () => {
  fc.assert(
    fc.property(sketch, width, ({ source }, columns) => {
      expect(plainText(source)).toBe(source);
      expect(sorted(drawn(source, columns).join(""))).toBe(sorted(source));
    }),
    fuzz(100),
  );
});

it("a table keeps every character of its cells", () => {
  fc.assert(
    fc.property(table, width, ({ source, header, body }, columns) => {
      const cells = (rows, form) => ink(joined(rows, "")[form]).replaceAll("|", "");
      expect(ink(textIn(blocksOf(source)))).toBe(cells([header, ...body], "shown"));
      expect(ink(plainText(source).split("\n").toSpliced(1, 1).join("")).replaceAll("|", "")).toBe(
        cells([header, ...body], "plain"),
      );
      const screen = drawn(source, columns).join("");
      const isStacked = !screen.includes("─");
      const headers = Array(isStacked ? Math.max(1, body.length) : 1).fill(header);
      const colons = isStacked ? ":::".repeat(headers.length) : "";
      expect(sorted(screen.replaceAll("─", ""))).toBe(sorted(cells([...headers, ...body], "shown") + colons));
    }),
    fuzz(200),
  );
});

it("in any text, only characters that markup is made of can go, and no line is too wide", () => {
  fc.assert(
    fc.property(soup, width, (source, columns) => {
      // A word after a fence names its language.
      fc.pre(!/^\s*(?:```|~~~).*\w/m.test(source));
      const hasRule = /^[\s|:]*-[\s|:-]*$/m.test(source);
      const marks = hasRule ? /[\s`~[\]()|:─-]|\*/g : /[\s`~[\]()]|\*/g;
      const rest = (text) => text.replace(marks, "");
      expect(rest(textIn(blocksOf(source)))).toBe(rest(source));
      expect(rest(plainText(source))).toBe(rest(source));
      // Stars go only as both marks of something bold.
      expect((source.split("*").length - plainText(source).split("*").length) % 4).toBe(0);
      const screen = rest(drawn(source, columns).join(""));
      if (hasRule) expect(new Set(screen)).toEqual(new Set(rest(source)));
      else expect(sorted(screen)).toBe(sorted(rest(source)));
    }),
    fuzz(1500),
  );
});

it("one line is the start of the text, as wide as it says, and marked unless it is whole", () => {
  fc.assert(
    fc.property(
      fc.oneof(
        documentOf(prose, code),
        soup.map((source) => ({ source })),
      ),
      width,
      ({ source, shown }, columns) => {
        const { line, width: used, isWhole } = richLine(source, columns, themes);
        const [text] = unstyled([line]);
        expect([visibleWidth(line), used <= columns, text.endsWith("…")]).toEqual([used, true, !isWhole]);
        expect(text).not.toMatch(/[\n\t]/);
        const start = ink(text.replace("…", ""));
        if (shown) expect(start).toBe(ink(shown).slice(0, isWhole ? undefined : start.length));
      },
    ),
    fuzz(600),
  );
});
