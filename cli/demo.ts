import { runDemo } from "../client/demo.ts";
import { cleanText } from "../protocol/clean-text.ts";
import { failure } from "../protocol/wire/errors.ts";
import { findCommandRoute, openRoute } from "./command-route.ts";
import { Interruption } from "./interruption.ts";

export async function runTerminalDemo(pageFlags: object): Promise<void> {
  const [flag] = Object.keys(pageFlags);
  if (flag) throw new Error(`--${flag} is for the demo in a browser. Add --web.`);
  const found = await findCommandRoute();
  if (found.kind === "nobody" || found.kind === "service")
    throw failure("nobodyToAsk", "The demo needs a terminal. Run it in one.");
  const interruption = new Interruption();
  const route = await openRoute(interruption, found);
  const shownAs = { name: "The demo", cwd: process.cwd() };
  const origin = route.isHere ? undefined : shownAs;
  try {
    await runDemo({
      ask: (call) => route.asker.ask({ arguments: call, origin, shownAs, byPerson: true }, interruption.signal),
      show: (text) => route.print(`${cleanText(text)}\n`),
    });
    if (interruption.signal.aborted) process.exitCode = interruption.exitCodeOf("interrupted");
  } finally {
    await route.close();
  }
}
