import fc from "fast-check";
import { expect, test } from "vitest";
import { areNumbered } from "../../protocol/call/naming.ts";
import { readTypedChoices } from "../../server/presenters/typed-choices.ts";
import { arbitraryText } from "../support/arbitrary-call.js";
import { fuzz } from "../support/fuzz.js";

const labels = fc.uniqueArray(arbitraryText, { minLength: 1, maxLength: 12 });
const typed = fc.string({ unit: fc.constantFrom(..."0123１, ，;-.\naZ数", "Redis") });

test("any text gives ascending indices in range, and text that picks nothing is kept whole", () => {
  const property = fc.property(typed, labels, (text, labels) => {
    const { indices, custom } = readTypedChoices(text, labels);
    expect(indices).toEqual([...labels.keys()].filter((index) => indices.includes(index)));
    if (indices.length === 0 && /[^\s,，;]/.test(text)) expect(custom).toBe(text.trim());
    expect(custom?.match(/Z/g)?.length).toBe(text.match(/Z/g)?.length);
  });
  fc.assert(property, fuzz(1000));
});

test("the numbers of any options pick those options, wherever the rows are numbered", () => {
  const picks = labels
    .filter(areNumbered)
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray([...all.keys()])));
  const property = fc.property(picks, fc.constantFrom(",", ", ", " ", "、"), ([labels, picked], separator) => {
    const text = picked.map((index) => index + 1).join(separator);
    expect(readTypedChoices(text, labels)).toEqual({ indices: picked.toSorted((a, b) => a - b) });
  });
  fc.assert(property, fuzz(500));
});
