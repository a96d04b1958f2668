import { vi } from "vitest";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { onCleanUp } from "./cleanup.js";
import { sidecarOf, signal, waitUntilGone } from "./processes.js";
import { makeScratch } from "./scratch.js";
import { SIDECAR } from "./sidecar.js";
import { Arrivals } from "./until.js";

function parsed(asking) {
  const asked = asking.then(({ text }) => JSON.parse(text));
  // A test may end with its question open.
  asked.catch(() => {});
  return asked;
}

/** The supervisor that pi and the command use, in this process, over real sidecars. */
export async function startSupervised({ scratch = makeScratch(), presents = "view", ...options } = {}) {
  for (const name of ["ASK_SIDECAR_STATE_DIR", "ASK_TEST_SCRATCH", "TMPDIR"]) vi.stubEnv(name, scratch.env[name]);
  const views = new Arrivals("a view");
  const attention = [];
  const sidecar = new Sidecar({
    script: SIDECAR,
    client: "test",
    presenter: { presents },
    show: (shown) => views.add(shown),
    attention: ({ active }) => attention.push(active),
    ...options,
  });
  onCleanUp(() => sidecar.stop().finally(vi.unstubAllEnvs));
  const { socket } = await sidecar.start();
  return {
    scratch,
    sidecar,
    attention,
    views: views.all,
    nextView: () => views.next(),
    ask: (call, params, abort) => parsed(sidecar.ask({ arguments: call, ...params }, abort)),
    askAsChild: (name, call) => parsed(new SocketAsker(socket, name).ask({ arguments: call })),
    /** Signals the running sidecar. Unless that freezes it, waits until it is gone. */
    async signal(name = "SIGKILL") {
      const pid = await sidecarOf(process.pid);
      signal(pid, name);
      if (name !== "SIGSTOP") await waitUntilGone(pid);
    },
  };
}

/** Sends intents in turn: `send(shown, "select", {kind: "focus", row: 1})`. */
export async function send(shown, ...intents) {
  for (const intent of intents) await shown.send(typeof intent === "string" ? { kind: intent } : intent);
}

export const edit = (shown, kind, text) => shown.send({ kind, editor: shown.view.editor.id, text });
