import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { runDemo } from "../../client/demo.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { howToOpen } from "../screen/pending-row.ts";
import type { Session } from "../session.ts";
import { answer } from "./answer.ts";
import { showHistory } from "./history.ts";
import { pickMode, setMode, showMode } from "./mode.ts";
import { openPending } from "./open.ts";
import { reopen } from "./reopen.ts";
import { showPairingLink } from "./web.ts";

interface Command {
  description: string;
  run(session: Session): void | Promise<void>;
}

const SUBCOMMANDS = new Map<string, Command>([
  ["auto on", { description: "Take the model's recommendations", run: (session) => setMode(session, true) }],
  ["auto off", { description: "Answer every question yourself", run: (session) => setMode(session, false) }],
  ["status", { description: "Show the mode", run: showMode }],
  ["history", { description: "List this branch's questions and answers", run: showHistory }],
  ["open", { description: "Answer a question that was left for later", run: (session) => openPending(session) }],
  ["reopen", { description: "Bring back the last questionnaire", run: reopen }],
  ["web", { description: "Pair a browser or a phone, to answer there", run: showPairingLink }],
]);

function demo(session: Session): Promise<void> {
  const { branchLeft } = session;
  return runDemo({
    ask: (call, onPending) => session.router.ask({ arguments: call, byPerson: true }, branchLeft, onPending),
    howToOpen: session.ctx.hasUI ? howToOpen(session.hasTerminal, session.settings.collapseKey) : undefined,
    show: (text) => session.notices.tell(text),
    isAuto: () => session.autoMode.isOn,
  });
}

const COMMANDS: Record<string, Command> = {
  answer: { description: "Answer the questions in the last reply as a questionnaire", run: answer },
  "ask-demo": { description: "Try every kind of question, with no model", run: demo },
};

async function run({ run: start }: Omit<Command, "description">, session: Session): Promise<void> {
  const running = (async () => start(session))().catch((error) => session.notices.warn(messageOf(error)));
  // pi reads no input until a handler returns, and old pi never settles a dialog that another one replaces.
  if (!session.ctx.hasUI) await running;
}

const wordsOf = (text: string): string => text.trimStart().toLowerCase().replace(/\s+/g, " ");

export function registerCommands(pi: ExtensionAPI, session: () => Session): void {
  pi.registerCommand("ask-user", {
    description: "Auto mode, history and reopening of the model's questions, and the web page",
    getArgumentCompletions: (prefix) =>
      [...SUBCOMMANDS]
        .filter(([value]) => value.startsWith(wordsOf(prefix)) && value !== wordsOf(prefix))
        .map(([value, { description }]) => ({ value, label: value, description })),
    async handler(text) {
      const words = wordsOf(text).trimEnd();
      const command = words === "" ? { run: pickMode } : SUBCOMMANDS.get(words);
      if (command) await run(command, session());
      else session().notices.warn(`/ask-user has no "${words}". It takes ${[...SUBCOMMANDS.keys()].join(", ")}.`);
    },
  });
  for (const [name, command] of Object.entries(COMMANDS)) {
    pi.registerCommand(name, { description: command.description, handler: () => run(command, session()) });
  }
}
