import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { runDemo } from "../../client/demo.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { howToOpen } from "../screen/pi-queue.ts";
import type { Session } from "../session.ts";
import { ownDialog } from "../waits/other-dialogs.ts";
import { answer } from "./answer.ts";
import { showHistory } from "./history.ts";
import { openPending, reopen } from "./reopen.ts";
import { explainPhone, showPairingLink } from "./web.ts";

interface Command {
  description: string;
  run(session: Session): void | Promise<void>;
}

const MANUAL = "Manual: you answer every question";
const AUTO = "Auto: the model's recommendations are taken, unless it requires a person";

function showMode({ autoMode, tell }: Session): void {
  const mode = autoMode.isOn ? "auto. The model's recommendations are taken." : "manual. You answer every question.";
  tell(`Ask mode: ${mode}`);
}

function setMode(session: Session, auto: boolean): void {
  session.setAuto(auto);
  showMode(session);
}

async function pickMode(session: Session): Promise<void> {
  if (!session.ctx.hasUI) return showMode(session);
  // The present mode comes first, so that a stray Enter changes nothing.
  const options = session.autoMode.isOn ? [AUTO, MANUAL] : [MANUAL, AUTO];
  const picked = await ownDialog(session.ctx.ui.select("Who answers the model's questions?", options));
  if (picked && options.includes(picked) && !session.ended.aborted) setMode(session, picked === AUTO);
}

const SUBCOMMANDS = new Map<string, Command>([
  ["auto on", { description: "Take the model's recommendations", run: (session) => setMode(session, true) }],
  ["auto off", { description: "Answer every question yourself", run: (session) => setMode(session, false) }],
  ["status", { description: "Show the mode", run: showMode }],
  ["history", { description: "List this branch's questions and answers", run: showHistory }],
  ["open", { description: "Answer a question that was left for later", run: openPending }],
  ["reopen", { description: "Bring back the last questionnaire", run: reopen }],
  ["web", { description: "Pair a browser, to answer there", run: showPairingLink }],
  ["phone", { description: "Say how to answer on your phone", run: explainPhone }],
]);

function demo(session: Session): Promise<void> {
  const { branchLeft } = session;
  return runDemo({
    ask: (call, onPending) => session.router.ask({ arguments: call, byPerson: true }, branchLeft, onPending),
    howToOpen: session.ctx.hasUI ? howToOpen(session) : undefined,
    show: session.tell,
    isAuto: () => session.autoMode.isOn,
  });
}

const wordsOf = (text: string): string => text.trimStart().toLowerCase().replace(/\s+/g, " ");

function askUser(session: Session, text: string): void | Promise<void> {
  const words = wordsOf(text).trimEnd();
  const run = words === "" ? pickMode : SUBCOMMANDS.get(words)?.run;
  if (run) return run(session);
  session.warn(`/ask-user has no "${words}". It takes ${[...SUBCOMMANDS.keys()].join(", ")}.`);
}

export function registerCommands(pi: ExtensionAPI, current: () => Session | undefined): void {
  const handlerOf = (run: typeof askUser) => async (text: string) => {
    const session = current();
    if (!session) throw new Error("pi has not started its session yet.");
    const running = (async () => run(session, text))().catch((error) => session.warn(messageOf(error)));
    // pi reads no input until a handler returns, and old pi never settles a dialog that another one replaces.
    if (!session.ctx.hasUI) await running;
  };
  pi.registerCommand("ask-user", {
    description: "Auto mode, history and reopening of the model's questions, the web page and your phone",
    getArgumentCompletions: (prefix) =>
      [...SUBCOMMANDS]
        .filter(([value]) => value.startsWith(wordsOf(prefix)) && value !== wordsOf(prefix))
        .map(([value, { description }]) => ({ value, label: value, description })),
    handler: handlerOf(askUser),
  });
  pi.registerCommand("answer", {
    description: "Answer the questions in the last reply as a questionnaire",
    handler: handlerOf(answer),
  });
  pi.registerCommand("ask-demo", {
    description: "Try sample questions, with no model",
    handler: handlerOf(demo),
  });
}
