import { Command } from "commander";
import { isServiceOn } from "../protocol/background/service-state.ts";
import { VERSION } from "../protocol/constants.ts";
import { trace, traceProcess } from "../protocol/wire/trace.ts";
import { SIDECAR_SCRIPT } from "./own-sidecar.ts";

/** Most people have no service, and load nothing more for it. */
async function bringServiceBack(): Promise<void> {
  if (isServiceOn()) await (await import("../protocol/background/service.ts")).reviveService(SIDECAR_SCRIPT);
}

/** `ask-sidecar`, with no commands yet. */
export const newProgram = (): Command =>
  new Command("ask-sidecar")
    .description("Lets coding agents and scripts ask a person.")
    .version(VERSION)
    .showHelpAfterError("Run `ask-sidecar --help` for the commands.")
    .hook("preAction", (_, command) => {
      // `serve` becomes the sidecar, which names itself.
      if (command.name() === "serve") return;
      traceProcess(`ask-sidecar ${command.name()}`);
      if (command.parent?.name() !== "service") void bringServiceBack();
    });

/** Runs the command that the command line names, and reports its failure. */
export async function runProgram(program: Command): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    (await import("./exit.ts")).reportFailure(error);
    trace("failure", { clues: (await import("../protocol/wire/trace-fields.ts")).cluesIn(String(error)) });
  }
}
