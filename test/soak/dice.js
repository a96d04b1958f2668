import { createHash } from "node:crypto";

/** Random numbers that follow from a name. */
export function makeDice(name) {
  let rolls = 0;
  const fraction = () => createHash("md5").update(`${name}:${rolls++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return { below, chance: (odds) => fraction() < odds, pick: (items) => items[below(items.length)] };
}
