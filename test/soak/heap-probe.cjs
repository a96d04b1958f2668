// Preloaded into the host and the sidecar. On SIGUSR2 it writes how many bytes survive a full collection.
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

process.on("SIGUSR2", () => {
  globalThis.gc();
  setImmediate(() => {
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    writeFileSync(join(process.env.ASK_TEST_SCRATCH, `heap-${process.pid}`), `${heapUsed + external}\n`);
  });
});
