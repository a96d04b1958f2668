import { homedir } from "node:os";
import * as vscode from "vscode";
import { runDemo } from "../../../client/demo.ts";
import { Sidecar } from "../../../client/sidecar/sidecar.ts";
import { SocketAsker } from "../../../client/sidecar/socket-asker.ts";
import { TOOL } from "../../../protocol/call/tool.ts";
import type { AskResult } from "../../../protocol/schemas/details.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import { SOCKET_VARIABLE } from "../../../protocol/wire/socket-paths.ts";
import { Dialogs } from "./dialogs.ts";
import { LeftDrafts } from "./left-drafts.ts";
import { PendingStatus } from "./pending-status.ts";
import { QuickInputGuard } from "./quick-input-guard.ts";
import { plain } from "./quick-inputs.ts";
import { WaitingPicker } from "./waiting-picker.ts";

let sidecar: Sidecar | undefined;

const warn = (message: string): void => void vscode.window.showWarningMessage(plain(`Ask Sidecar: ${message}`));
const inform = (message: string): void => void vscode.window.showInformationMessage(plain(message));

/** Terminals outlast a reload, and they hold the old path. A second window on the same folder must take a new one. */
async function reusableSocket(context: vscode.ExtensionContext): Promise<string | undefined> {
  const old = context.workspaceState.get<string>("socket");
  return old && !(await new SocketAsker(old, vscode.env.appName).probe()) ? old : undefined;
}

/** With no folder open, terminals start in the home folder too. */
function currentFolder(): string {
  const file = vscode.window.activeTextEditor?.document.uri;
  const folder = (file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.workspace.workspaceFolders?.[0];
  return folder?.uri.fsPath ?? homedir();
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const guard = new QuickInputGuard();
  const leftDrafts = new LeftDrafts();
  const pending = new PendingStatus();
  const dialogs = new Dialogs(guard, leftDrafts, (collapsed) => sidecar?.reportIntent({ kind: "collapse", collapsed }));
  const own = new Sidecar({
    script: context.asAbsolutePath("sidecar.cjs"),
    client: vscode.env.appName,
    presenter: {
      presents: "dialogs",
      multiPick: true,
      fullPreviews: true,
      masksSecrets: true,
      reportsVisibility: true,
      listsWaiting: true,
      listsPending: true,
    },
    socket: await reusableSocket(context),
    gaveUp: () => pending.clear(),
    attention: (attention) => dialogs.attend(attention),
    handlers: {
      "dialog/select": (dialog, signal) => dialogs.select(dialog, signal),
      "dialog/input": (dialog, signal) => dialogs.input(dialog, signal),
      "waiting/changed": (changes) => {
        pending.follow(changes);
        for (const ended of changes.gone) {
          leftDrafts.handBack(ended.id, ended);
          picker.drop(ended.id);
        }
      },
      warning: ({ message }) => warn(message),
    },
  });
  sidecar = own;
  const picker: WaitingPicker = new WaitingPicker(own, dialogs);

  async function startAndExportSocket(): Promise<void> {
    const { socket } = await own.start();
    if (!socket) return context.environmentVariableCollection.clear();
    context.environmentVariableCollection.description = "Lets agents in this terminal ask you questions";
    context.environmentVariableCollection.replace(SOCKET_VARIABLE, socket);
    // For agents that other extensions start.
    process.env[SOCKET_VARIABLE] = socket;
    await context.workspaceState.update("socket", socket);
  }

  async function ask(call: unknown, token?: vscode.CancellationToken, byPerson?: true): Promise<AskResult> {
    const request = new AbortController();
    if (token?.isCancellationRequested) request.abort();
    const listening = token?.onCancellationRequested(() => request.abort());
    try {
      const shownAs = { name: vscode.env.appName, cwd: currentFolder() };
      return await own.ask({ arguments: call, shownAs, byPerson }, request.signal);
    } finally {
      listening?.dispose();
    }
  }

  context.subscriptions.push(
    guard,
    dialogs,
    picker,
    pending,
    vscode.commands.registerCommand("askSidecar.show", () => {
      if (dialogs.showAgain()) return;
      if (pending.count > 0) void vscode.commands.executeCommand("askSidecar.listWaiting");
      else inform("No question is waiting.");
    }),
    vscode.commands.registerCommand("askSidecar.ask", (call: unknown, token?: vscode.CancellationToken) =>
      ask(call, token),
    ),
    vscode.commands.registerCommand("askSidecar.demo", () =>
      runDemo({ ask: (call) => ask(call, undefined, true), show: inform }),
    ),
    vscode.lm.registerTool(TOOL.name, {
      prepareInvocation: () => ({ invocationMessage: "Waiting for your answers" }),
      async invoke({ input }, token) {
        const { text } = await ask(input, token);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
  startAndExportSocket().catch((error) => warn(messageOf(error)));
}

export const deactivate = (): Promise<void> | undefined => sidecar?.stop();
