import type { EventEmitter } from "node:events";
import { type Command, InvalidArgumentError, Option } from "commander";

const NAME_FLAG = ["--name <name>", "who asks, as shown to the person"] as const;

const ASK_HELP = `
Exit codes:
  0  a person submitted    3  nobody to ask
  1  fault                 4  declined, or would rather chat
  2  call refused          5  timed out, or auto mode
  130  interrupted

Example:
  echo '{"question":"Which region?","options":["EU","US"]}' | ask-sidecar ask > result.json

Any answer exits with 0, a "No" too. To go on only after a Yes:
  ask-sidecar confirm "Deploy now?" && ./deploy`;

const scriptHelp = (success: string, noAnswer: string, example: string): string => `
Exit codes:
  0  ${success.padEnd(22)}3  nobody to ask
  1  fault                 4  ${noAnswer}
  2  can't be shown        5  timed out
  130  interrupted

Example:
  ${example}`;

const scriptCommands = (): Promise<typeof import("./script-commands.ts")> => import("./script-commands.ts");

/** Node's timers hold no more than 24 days. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

function secondsIn(text: string): number {
  const seconds = /^(?:\d+\.?\d*|\.\d+)s?$/.test(text) ? Number.parseFloat(text) : Number.NaN;
  if (seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(
    `Give a number of seconds up to ${MAX_TIMEOUT_SECONDS}, such as 30, or 0 for no limit.`,
  );
}

/** Node has put U+FFFD in the place of such bytes, so the command would show and print other text than it was given. */
async function refuseBytesThatAreNotText(): Promise<void> {
  const damaged = process.argv.slice(2).find((argument) => argument.includes("\ufffd"));
  if (damaged === undefined) return;
  const { refused } = await import("./script-call.ts");
  throw refused(`The argument ${JSON.stringify(damaged)} is not UTF-8. Convert it first, such as with iconv.`);
}

function addScriptCommand(program: Command, name: string): Command {
  const command = program
    .command(name)
    .argument("<question>", "its text")
    .option(...NAME_FLAG)
    .option("--timeout <seconds>", "after this long, print nothing and exit with 5", secondsIn)
    .hook("preAction", refuseBytesThatAreNotText)
    .showHelpAfterError(`Put -- before words that start with -. See \`ask-sidecar help ${name}\`.`);
  // `--version` and `--help` would print and exit with 0. If a script's question spelled either, the script would take
  // that for an answer.
  (program as Command & EventEmitter).prependListener("option:version", () => {
    if (process.argv[2] === name) command.error("error: -V and --version go before the command");
  });
  return command
    .helpOption(false)
    .option("-h, --help", "print this on stderr, and exit with 1")
    .on("option:help", () => {
      process.stderr.write("This is the usage, and no question was asked. Put -- before words that start with -.\n\n");
      command.help({ error: true });
    });
}

export function addAskingCommands(program: Command): void {
  addScriptCommand(program, "confirm")
    .description("ask for a Yes or a No, print it, and exit with 0 only for a Yes")
    .option("--default <yes|no>", "where the cursor starts; it answers nothing (default: no)")
    .addHelpText(
      "after",
      scriptHelp("a person said Yes", "No, or declined", 'ask-sidecar confirm "Deploy now?" && ./deploy'),
    )
    .action(async (question, flags) => (await scriptCommands()).runConfirm(question, flags));

  addScriptCommand(program, "choose")
    .description("ask for one of the options, and print it")
    .argument("[option...]", "when there are none, the lines of stdin")
    .option("--multi", "take one or more, and print one a line")
    .option("--default <option>", "where the cursor starts; it answers nothing")
    .addHelpText(
      "after",
      scriptHelp(
        "a person chose",
        "declined",
        'target=$(ask-sidecar choose "Deploy where?" staging production) || exit',
      ),
    )
    .action(async (question, options, flags) => (await scriptCommands()).runChoose(question, options, flags));

  addScriptCommand(program, "input")
    .description("ask for a text, and print it")
    .option("--secret", "mask the text, and store it nowhere")
    .addOption(new Option("--value <text>", "the text that the box starts with").conflicts("secret"))
    .option("--placeholder <text>", "a hint in the empty box; it is never the answer")
    .option("--optional", "take an empty answer, and print an empty line for it")
    .addHelpText(
      "after",
      scriptHelp("a person answered", "declined", 'token=$(ask-sidecar input --secret "Registry token?") || exit'),
    )
    .action(async (question, flags) => (await scriptCommands()).runInput(question, flags));

  program
    .command("ask")
    .description("ask the call in a file or on stdin, and print the result as JSON")
    .argument("[file]", "the call, as JSON; stdin when absent or -")
    .option("--key <key>", "asking again with the same key resumes an interrupted questionnaire")
    .option(...NAME_FLAG)
    .hook("preAction", refuseBytesThatAreNotText)
    .addHelpText("after", ASK_HELP)
    .action(async (file, options) => (await import("./ask.ts")).runAsk(file, options));
}
