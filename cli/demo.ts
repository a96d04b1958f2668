import { runDemo } from "../client-pi/demo.ts";
import { cleanText } from "../protocol/clean-text.ts";
import { failure, isFailure } from "../protocol/errors.ts";
import { Interruption } from "./exit.ts";
import { reachPerson } from "./person.ts";

export async function runTerminalDemo(): Promise<void> {
  const interruption = new Interruption();
  const person = await reachPerson(interruption).catch((error) => {
    throw isFailure(error, "nobodyToAsk") ? failure("nobodyToAsk", "The demo needs a terminal. Run it in one.") : error;
  });
  const origin = person.isHere ? undefined : { name: "The demo", cwd: process.cwd() };
  try {
    await runDemo({
      ask: (call) => person.asker.ask({ arguments: call, origin }, interruption.signal),
      show: (text) => person.print(`${cleanText(text)}\n`),
    });
    if (interruption.signal.aborted) process.exitCode = interruption.exitCodeOf("interrupted");
  } finally {
    await person.close();
  }
}
