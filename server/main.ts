// The sidecar process. Loading this serves stdio.
import { constants } from "node:os";
import { writeFrame } from "../protocol/wire/frames.ts";
import { onTraceFault, trace, traceProcess } from "../protocol/wire/trace.ts";
import { cluesIn } from "../protocol/wire/trace-fields.ts";
import { serve } from "./serve.ts";

const DRAIN_MS = 500;

traceProcess("sidecar");
onTraceFault((message) => {
  const warning = { jsonrpc: "2.0", method: "warning", params: { message } };
  if (process.stdout.writable) writeFrame(process.stdout, JSON.stringify(warning));
});
process.on("uncaughtExceptionMonitor", (error) => trace("crash", { clues: cluesIn(`${error?.stack}`) }));

const { finished, cleanUp } = serve({ input: process.stdin, output: process.stdout });

process.on("exit", cleanUp);
// A signal is a death, not a quit: the host starts another sidecar, and the askers find their places there.
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

void finished.then(() => {
  process.stdin.destroy();
  // The process ends by itself once its last frames are read. This is for a peer that reads nothing.
  setTimeout(() => process.exit(0), DRAIN_MS).unref();
});
