import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startBotApi, writePairedChat } from "../../support/bot-api.js";
import { signal, waitUntilGone } from "../../support/processes.js";
import { scratchWith } from "../../support/pushes.js";
import { serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { runCommand } from "../command.js";

const ORIGIN = { name: "pi", cwd: "/srv/shop" };

/** The real service with a paired chat, and an agent whose own screen is called `desk`. */
export async function openChat({ approvals = false, startHost = serveHere, prepare } = {}) {
  const [scratch, api] = [scratchWith({ afterSeconds: 600 }), await startBotApi()];
  writePairedChat(scratch, api, { approvals });
  prepare?.(scratch);
  const startService = () => runCommand(scratch, ["service", "start"]);
  // A countdown runs only once the test has brought its question into view.
  const desk = { screenName: "desk", listsPending: true, reportsVisibility: true };
  const [host] = await Promise.all([startHost({ scratch, ...desk }), startService()]);
  const threadsPath = join(scratch.stateDir, "telegram", "messages.json");
  return {
    scratch,
    api,
    host,
    person: api.person,
    threadsPath,
    startService,
    ask: (call, params, asker = host) =>
      asker.ask(call, { pushesAtOnce: true, origin: ORIGIN, shownAs: ORIGIN, ...params }),
    acknowledge: (key, asker = host) => asker.request("ask/ack", { key, origin: ORIGIN }),
    /** It waits until the service has noted this message and all that the person did. */
    async killService({ id }) {
      await until(() => api.updates.length === 0 && api.isPolled, "the next poll");
      const threads = () => JSON.parse(readFileSync(threadsPath, "utf8")).threads;
      await until(() => existsSync(threadsPath) && threads().some(({ messages }) => messages.includes(id)));
      const { pid } = JSON.parse(readFileSync(join(scratch.stateDir, "service", "running.json"), "utf8"));
      signal(pid, "SIGKILL");
      await waitUntilGone(pid);
    },
  };
}

/** Waits for the newest message that has buttons and this text, and that came after the message `after`. */
export const openStep = (person, text, after = { id: 0 }) =>
  person.sees(
    Object.assign((each) => each.id > after.id && each.labels.length > 0 && each.text.includes(text), {
      toString: () => `buttons and ${text}`,
    }),
  );

/** Waits until this message has lost its buttons and ends with `footer`. */
export const closedWith = (person, { id }, footer) =>
  person.sees(
    Object.assign((each) => each.id === id && each.labels.length === 0 && each.text.endsWith(footer), {
      toString: () => `the id ${id}, no buttons, and ${footer}`,
    }),
  );
