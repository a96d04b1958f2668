// The sidecar process. Loading this serves a host on stdio, or with `--shared` the headless askers.
import { constants } from "node:os";
import { reviveService } from "../protocol/background/service.ts";
import { messageOf } from "../protocol/wire/errors.ts";
import { writeFrame } from "../protocol/wire/frames.ts";
import { onTraceFault, trace, traceProcess } from "../protocol/wire/trace.ts";
import { cluesIn } from "../protocol/wire/trace-fields.ts";
import { serve } from "./serve.ts";
import { SharedSidecarServer } from "./shared-sidecar.ts";

const DRAIN_MS = 500;

function serveHost(): void {
  traceProcess("sidecar");
  onTraceFault((message) => {
    const warning = { jsonrpc: "2.0", method: "warning", params: { message } };
    if (process.stdout.writable) writeFrame(process.stdout, JSON.stringify(warning));
  });
  process.on("uncaughtExceptionMonitor", (error) => trace("crash", { clues: cluesIn(`${error?.stack}`) }));
  const { finished, cleanUp } = serve({ input: process.stdin, output: process.stdout });
  process.on("exit", cleanUp);
  void reviveService(__filename);
  void finished.then(() => {
    process.stdin.destroy();
    // The process ends by itself once its last frames are read. This is for a peer that reads nothing.
    setTimeout(() => process.exit(0), DRAIN_MS).unref();
  });
}

function serveShared(): void {
  const server = new SharedSidecarServer(__filename);
  process.on("exit", () => server.cleanUp());
  server.start().catch((error) => {
    console.error(messageOf(error));
    process.exit(1);
  });
}

// A signal is a death, not a quit: another sidecar is started, and the askers find their places there.
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
if (process.argv[2] === "--shared") serveShared();
else serveHost();
