import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connectToSocket, sharedSidecarIn } from "../../support/sidecar.js";
import { until } from "../../support/until.js";

export const COMMAND = "curl -H 'Authorization: Bearer sk-hunter2' https://api.example.com/orders";

export const approval = (text = COMMAND, more = undefined) => ({
  kind: "approval",
  tool: "Bash",
  parts: [{ text, as: "shell" }],
  takesReason: true,
  ...more,
});

let keys = 0;

/** Reports a wait to the shared sidecar that an inbox or a page has started, as an adapter does. */
export async function reportTo(scratch, agentWait, params = undefined) {
  await sharedSidecarIn(scratch);
  const path = join(scratch.stateDir, "inbox", "inbox.sock");
  const asker = await until(() => connectToSocket(path).catch(() => undefined), "the socket for askers");
  const withdrawn = new AbortController();
  const key = `wait-${++keys}`;
  const origin = { name: "Claude Code “Fix the orders”", cwd: "/srv/shop" };
  const asked = asker.ask(undefined, {
    key,
    origin,
    agentWait,
    besideDialog: true,
    signal: withdrawn.signal,
    ...params,
  });
  async function taken() {
    const { answer } = await asked;
    await asker.request("ask/ack", { key });
    return answer;
  }
  return { asked, taken, withdraw: () => withdrawn.abort() };
}

/** The files below a folder that hold this text. */
export const filesHolding = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => {
      try {
        return readFileSync(path, "utf8").includes(text);
      } catch {
        // A temporary file has been renamed.
        return false;
      }
    });
