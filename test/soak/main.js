import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError, Option } from "commander";
import { cleanUp } from "../support/cleanup.js";
import { soakCommands } from "./commands/part.js";
import { soakKeys } from "./keys-part.js";

const PARTS = { keys: soakKeys, commands: soakCommands };

function wholeNumber(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

const options = new Command("npm run soak --")
  .addOption(new Option("--part <part>", "run only this part").choices(Object.keys(PARTS)))
  .option("--seed <number>", "for all that is random", wholeNumber, randomInt(1, 2 ** 31))
  .option("--patience-ms <ms>", "how long anything may take to come right, or to go", wholeNumber, 30_000)
  .option("--count <count>", "keys: questionnaires", wholeNumber, 1000)
  .option("--no-kills", "keys: kill and freeze nothing")
  .option("--steps <count>", "commands: steps", wholeNumber, 400)
  .option("--first <steps...>", "commands: the steps that each round begins with", [])
  .parse()
  .opts();
const { part, count, steps, seed } = options;
console.log(
  `To repeat it: npm run soak -- ${part ? `--part ${part} ` : ""}--count ${count} --steps ${steps} --seed ${seed}`,
);

let hasPassed = true;
for (const name of part ? [part] : Object.keys(PARTS)) {
  const { lines, passed } = await PARTS[name](options);
  console.log(["", `The part "${name}"`, ...lines].join("\n"));
  hasPassed &&= passed;
  await cleanUp();
}
console.log(hasPassed ? "Passed" : "FAILED");
process.exit(hasPassed ? 0 : 1);
