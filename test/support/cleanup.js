// Plain scripts use the test support too, and vitest can't be imported outside its workers.
const vitest = globalThis.__vitest_worker__ && (await import("vitest"));
const pending = new Set();

/** Runs `undo` when the current test ends, newest first. Outside a test, it runs on `cleanUp()`. */
export function onCleanUp(undo) {
  const once = () => (pending.delete(once) ? undo() : undefined);
  pending.add(once);
  try {
    vitest?.onTestFinished(once);
  } catch {
    // In `beforeAll` there is no current test: pair it with `afterAll(cleanUp)`.
  }
}

/** Undoes all that was started so far. */
export async function cleanUp() {
  for (const undo of [...pending].reverse()) await undo();
}

if (!vitest) {
  // Each undo kills or removes before it first waits, so starting it is enough.
  process.on("exit", () => {
    for (const undo of [...pending].reverse()) undo()?.catch?.(() => {});
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
}
