import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { fuzz } from "../support/fuzz.js";

const piece = fc.constantFrom(..."\x1b\x07\x9b\x9c\x9d\r\n\t[]\\_P0;m\u202e\u2028", "\ud83d", "\udc4d");
const text = fc.string({ unit: fc.oneof(piece, fc.integer({ min: 0, max: 0x2100 }).map(String.fromCharCode)) });
const UNSAFE = /[\p{Control}\p{Bidi_Control}\p{Surrogate}\p{Zl}\p{Zp}]/u;

test("nothing unsafe survives cleaning, and cleaning twice changes nothing", () => {
  const property = fc.property(text, (dirty) => {
    const clean = cleanText(dirty);
    expect(clean.replace(/[\n\t]/g, "")).not.toMatch(UNSAFE);
    expect(cleanLine(dirty)).not.toMatch(UNSAFE);
    expect(cleanText(clean)).toBe(clean);
  });
  fc.assert(property, fuzz(2000));
});
