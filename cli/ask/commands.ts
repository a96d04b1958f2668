import type { Command } from "commander";

const EXIT_CODES = `
Exit codes:
  0  a person submitted    3  nobody to ask
  1  fault                 4  declined, or would rather chat
  2  call refused          5  timed out, or auto mode
  130  interrupted

Example:
  echo '{"question":"Deploy now?","options":["Yes","No"]}' | ask-sidecar ask`;

export function addAskingCommands(program: Command): void {
  program
    .command("ask")
    .description("ask the call in a file or on stdin, and print the result as JSON")
    .argument("[file]", "the call, as JSON; stdin when absent or -")
    .option("--key <key>", "asking again with the same key resumes an interrupted questionnaire")
    .option("--name <name>", "who asks, as shown to the person")
    .addHelpText("after", EXIT_CODES)
    .action(async (file, options) => (await import("./ask.ts")).runAsk(file, options));
}
