import { createHash } from "node:crypto";

/** Random numbers that follow from a name. */
export function seededRandom(name) {
  let draws = 0;
  const fraction = () => createHash("md5").update(`${name}:${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return { below, chance: (odds) => fraction() < odds, pick: (items) => items[below(items.length)] };
}
