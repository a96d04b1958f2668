import { createHash } from "node:crypto";

/** Random choices that follow from the seed, which may be any text. */
export function makeDice(seed) {
  let rolls = 0;
  const roll = () => createHash("sha256").update(`${seed} ${rolls++}`).digest().readUInt32BE() / 2 ** 32;
  const pick = (values) => values[Math.floor(roll() * values.length)];
  return {
    pick,
    chance: (odds) => roll() < odds,
    between: (least, most) => least + Math.floor(roll() * (most - least + 1)),
    /** Takes `[weight, value]` pairs. */
    weighted: (pairs) => pick(pairs.flatMap(([weight, value]) => Array(weight).fill(value))),
  };
}
