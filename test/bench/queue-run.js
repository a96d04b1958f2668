import { privateMemory } from "../support/processes.js";
import { connectToSocket, startSidecar } from "../support/sidecar.js";
import { timed } from "./stopwatch.js";

const KEYS = 60;

/** One life of a sidecar, without pi: `askers` make the call at once on its socket, and all are answered. */
export async function runQueue({ call, askers }) {
  const host = await startSidecar();
  const clients = [];
  while (clients.length < askers) clients.push(await connectToSocket(host.socket));
  const idleMemory = privateMemory(host.pid);
  // The waits of the test support poll too slowly to time with.
  const reach = async (holds) => {
    while (!holds()) await host.request("ping");
  };

  let asked;
  const open = await timed(() => {
    asked = clients.map((client, index) => client.ask(call, { key: `call-${index}` }));
    return reach(() => host.view?.waiting === askers - 1);
  });
  const memory = privateMemory(host.pid) - idleMemory;
  const key = [];
  while (key.length < KEYS)
    key.push(await timed(() => host.send({ kind: "move", by: key.length % 2 ? -1 : 1, wrap: true })));
  const answer = await timed(async () => {
    for (let left = askers; left > 0; left--) {
      await reach(() => host.view?.waiting === left - 1);
      await host.send(...call.questions.map(() => "confirm"), "confirm");
    }
    await Promise.all(asked);
  });

  host.connection.close();
  await host.exited;
  return { open, memory, key, answer };
}
