import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll } from "vitest";
import { cleanUp, onCleanUp } from "../../support/cleanup.js";
import { makeScratch, SYSTEM_NODE } from "../../support/scratch.js";
import { CLI, startSidecar } from "../../support/sidecar.js";
import { Arrivals } from "../../support/until.js";

export const info = { name: "other-agent", version: "1" };

export const OLD = {
  era: "2025-11-25",
  Transport: OldTransport,
  create: (capabilities, name = info.name) => new OldClient({ ...info, name }, { capabilities }),
  onForm: (client, show) =>
    client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) => show(params, signal)),
  call: (client, params, options) => client.callTool(params, undefined, options),
};
export const NEW = {
  era: "2026-07-28",
  Transport: StdioClientTransport,
  create: (capabilities, name = info.name) =>
    new Client({ ...info, name }, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } }),
  onForm: (client, show) => client.setRequestHandler("elicitation/create", ({ params }) => show(params)),
  call: (client, params, options) => client.callTool(params, options),
};

/** The SDK's own client on the real command, or on the `command` and `args` in `launch`. */
export async function startMcp(
  sdk,
  { elicits = true, scratch = makeScratch(), env, name, flags = [], cwd = scratch.cwd, launch } = {},
) {
  const client = sdk.create(elicits ? { elicitation: {} } : {}, name);
  const forms = new Arrivals("an elicitation");
  const show = (params, signal) =>
    new Promise((reply, fail) => {
      forms.add({ ...params, signal, reply, fail, accept: (content) => reply({ action: "accept", content }) });
    });
  if (elicits) sdk.onForm(client, show);
  const command = {
    command: SYSTEM_NODE,
    args: [CLI, "mcp", ...flags],
    ...launch,
    cwd,
    env: { ...scratch.env, ...env },
  };
  onCleanUp(() => client.close());
  const transport = new sdk.Transport(command);
  await client.connect(transport);
  function ask(call, options) {
    const asked = sdk.call(client, { name: "ask_user", arguments: call }, options);
    const read = asked.then(({ isError, content: [{ text }] }) => (isError ? { error: text } : JSON.parse(text)));
    read.catch(() => {});
    return read;
  }
  return { client, forms, ask, scratch, pid: transport.pid };
}

/** The server is slow to start, so the cases of a suite that leave nothing open on it share one. */
export function shareMcp(sdk, { asInstalled, ...options } = {}) {
  const shared = {};
  beforeAll(
    async () => void Object.assign(shared, await startMcp(sdk, { scratch: makeScratch({ asInstalled }), ...options })),
  );
  afterAll(cleanUp);
  return shared;
}

/** A sidecar on the socket where headless askers look. */
export const startInbox = (scratch, options) =>
  startSidecar({ scratch, socket: `${scratch.stateDir}/inbox/inbox.sock`, ...options });
