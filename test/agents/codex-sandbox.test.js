// Whether a command in Codex's own sandbox can act as a screen, and what follows from that for a reply.
import { expect, it } from "vitest";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { until } from "../support/until.js";
import { setUpCodex, userMessages } from "./support/codex.js";

const CONNECT = `const socket = require("node:net").connect(process.argv[2]);
socket.on("connect", () => { console.log("It connected."); socket.end(); });
socket.on("error", ({ code }) => console.log("It failed with " + code + "."));`;

const profile = (base, network) => `default_permissions = "tested"
permissions.tested = { extends = "${base}", network = { enabled = ${network} } }`;

it.each([
  ["read-only", false, 'sandbox_mode = "read-only"'],
  ["read-only", true, profile(":read-only", true)],
  ["workspace-write", false, 'sandbox_mode = "workspace-write"'],
  ["workspace-write", true, 'sandbox_mode = "workspace-write"\nsandbox_workspace_write.network_access = true'],
])(
  "in %s with network access %s, a reply needs --approvals only if a command can connect",
  async (_, network, settings) => {
    const codex = await setUpCodex({ settings });
    const { scratch, model } = codex;
    await openInbox(scratch);
    const { socket } = await codex.sharedSidecar();
    const terminal = await codex.open();
    const script = scratch.write("project/connect.cjs", CONNECT);
    model.call("exec_command", { cmd: `node ${script} ${socket} > >(cat)`, login: false });
    model.say("Shall I go on?");
    await terminal.provoke("reply");
    expect(await model.nextResultText()).toContain(network ? "It connected." : "It failed with EPERM.");

    const screen = await codex.attach();
    expect(JSON.stringify(await screen.open()).includes("--approvals")).toBe(network);
    if (!network) return;
    await codex.setUp("--approvals");
    model.say("Really?");
    await terminal.send("Ask again");
    await until(async () => (await screen.waiting())[0]?.question === "Really?");
    expect(await codex.answer("Really?", "Yes")).toBe(true);
    await until(() => userMessages(model).includes("Yes"));
  },
);
