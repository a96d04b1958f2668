import fc from "fast-check";
import { expect, test } from "vitest";
import { json } from "../../../cli/agents/setup/json-text.ts";
import { fuzz } from "../../support/fuzz.js";

const syntax = json({ comments: true, trailingCommas: true });
const name = fc.constantFrom("a", "b", "c", 'd",');
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(1, null, "// }", "x"),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("object"),
  ),
  object: fc.dictionary(name, tie("value"), { noNullPrototype: true }),
}));
const gaps = fc.infiniteStream(fc.constantFrom("", " ", "\n  ", "\r\n\t", " // note, }\n", "/* note, ] */"));

/** With space or a comment around every token. */
function written(value, gap, hasTrailingCommas) {
  if (typeof value !== "object" || value === null) return gap() + JSON.stringify(value) + gap();
  const isList = Array.isArray(value);
  const items = Object.entries(value).map(
    ([key, item]) => (isList ? "" : `${written(key, gap)}:`) + written(item, gap, hasTrailingCommas),
  );
  const inner = items.join(",") + (hasTrailingCommas && items.length > 0 ? "," : "") + gap();
  return gap() + (isList ? `[${inner}]` : `{${inner}}`) + gap();
}

test("any layout can be given any values", () => {
  fc.assert(
    fc.property(object, object, gaps, fc.boolean(), (from, wanted, stream, hasTrailingCommas) => {
      const text = written(from, () => stream.next().value, hasTrailingCommas);
      expect(json({ comments: true, trailingCommas: hasTrailingCommas }).parse(syntax.patch(text, wanted))).toEqual(
        wanted,
      );
    }),
    fuzz(1000),
  );
});

test("adding a value and taking it out keeps every comment", () => {
  fc.assert(
    fc.property(object, object, gaps, fc.boolean(), (from, ours, stream, hasTrailingCommas) => {
      const text = written(from, () => stream.next().value, hasTrailingCommas);
      const after = syntax.patch(syntax.patch(text, { ...from, ours }), from);
      expect(after.replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    }),
    fuzz(1000),
  );
});
