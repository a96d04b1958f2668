import { expect, test } from "vitest";
import { LazySegmenter, lazyEmojiPattern } from "../../launcher/lazy-unicode.ts";

const BASIC_PLANE = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
const SEQUENCES = ["👍", "👍🏽", "👩‍👩‍👧", "🇸🇪", "❤️", "1️⃣", "e\u0301", "한", "\r\n", "कि", "ab", ""];
const piecesOf = (segmenter, text) => Array.from(segmenter.segment(text), ({ segment, index }) => `${index}${segment}`);

test("the lazy segmenter cuts any character, alone or beside others, as Intl's does", () => {
  const [lazy, real] = [new LazySegmenter(), new Intl.Segmenter()];
  const texts = [...BASIC_PLANE, ...SEQUENCES].map((text) => `a${text}${text}\n`);
  expect(texts.filter((text) => `${piecesOf(lazy, text)}` !== `${piecesOf(real, text)}`)).toEqual([]);
});

test("the lazy segmenter keeps words whole when it is asked for words", () => {
  expect(piecesOf(new LazySegmenter(undefined, { granularity: "word" }), "two words")).toEqual([
    "0two",
    "3 ",
    "4words",
  ]);
});

test("the lazy emoji pattern matches what pi-tui's does", () => {
  const real = /^\p{RGI_Emoji}$/v;
  expect([...BASIC_PLANE, ...SEQUENCES].filter((text) => lazyEmojiPattern.test(text) !== real.test(text))).toEqual([]);
});
