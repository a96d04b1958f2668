import type { InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { cleanLine, paragraphs } from "../../protocol/clean-text.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { FormDialog } from "../../protocol/schemas/dialog.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import type { Handlers } from "../../protocol/wire/connection.ts";
import { complain } from "../exit.ts";
import { SIDECAR_SCRIPT } from "../own-sidecar.ts";
import type { McpClient } from "./clients.ts";

export interface ToolCall {
  arguments: unknown;
  request: ServerContext["mcpReq"];
  client: McpClient;
  /** The session's id. Only a client whose sessions share one server sends it. */
  session: string | undefined;
  /** Aborted when the client stops waiting. The reason is `BY_THE_PERSON` if that is known to be by Esc. */
  signal: AbortSignal;
  /** The client has stopped waiting. That can become known after the result has gone out. */
  isGivenUp(): boolean;
  /** Another open call has the same arguments. */
  hasTwin(): boolean;
  /** Runs the listener once the result is written, or has been dropped. */
  afterResult(listener: () => void): void;
}

/** How to reach the user through the MCP client. Each era of MCP has its own way. */
export interface ClientForms {
  isOffered(call: ToolCall): boolean;
  ask(call: ToolCall): Promise<AskResult | InputRequiredResult>;
  stop(): Promise<void>;
}

/** Our folder is the asker's, since each client starts its server there. Codex shares a server only within a folder. */
export const askerOf = ({ client }: ToolCall): Origin => ({ name: client.name, cwd: process.cwd() });

export const presenterFor = ({ name, layout }: McpClient, revisionHasArrays = true): Presenter => ({
  presents: "form",
  multiPick: revisionHasArrays && layout.picksSeveral,
  screenName: name,
});

/** A client hides its server's stderr, so the form itself tells of a fault in the settings. */
function withSettingsWarning(form: FormDialog): FormDialog {
  const { warning } = loadSharedSettings();
  if (!warning) return form;
  const warned = <Text extends { body?: string }>(text: Text): Text => ({
    ...text,
    body: paragraphs(text.body, `ask-sidecar: ${cleanLine(warning)}`),
  });
  return { ...warned(form), overall: form.overall && warned(form.overall) };
}

/** A sidecar that shows questions as forms. Its process starts only with the first question. */
export const formSidecar = (showForm: Required<Handlers>["dialog/form"], share = true): Sidecar =>
  new Sidecar({
    script: SIDECAR_SCRIPT,
    client: "ask-sidecar mcp",
    hello: { share },
    presenter: { presents: "form", multiPick: true },
    handlers: {
      "dialog/form": (form, signal) => showForm(withSettingsWarning(form), signal),
      warning: ({ message }) => complain(message),
    },
  });
