// Preloaded into real processes. While the file in ASK_TEST_DISK exists, the calls that it names are slow or fail for
// paths in a journal, through each of Node's three APIs.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { setTimeout: sleep } = require("node:timers/promises");

const { readFileSync } = fs;
let failures = 0;

function faultFor(call, path) {
  if (!/[/\\]journal\b/.test(String(path))) return {};
  let disk;
  try {
    disk = JSON.parse(readFileSync(process.env.ASK_TEST_DISK, "utf8"));
  } catch {
    return {};
  }
  const { calls, delayMs, code, times = Number.POSITIVE_INFINITY } = disk;
  if (!calls.includes(call)) return {};
  const fails = code && failures++ < times;
  return { delayMs, error: fails && Object.assign(new Error(`${code}: ${call} '${path}'`), { code }) };
}

for (const call of ["mkdir", "writeFile", "rename", "rm", "readFile", "readdir", "stat"]) {
  const [sync, callback, promised] = [fs[`${call}Sync`], fs[call], fs.promises[call]];
  fs[`${call}Sync`] = (...args) => {
    const { delayMs, error } = faultFor(call, args[0]);
    if (delayMs) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
    if (error) throw error;
    return sync(...args);
  };
  fs[call] = (...args) => {
    const { delayMs, error } = faultFor(call, args[0]);
    const run = () => (error ? process.nextTick(args.at(-1), error) : callback(...args));
    return delayMs ? void setTimeout(run, delayMs) : run();
  };
  fs.promises[call] = async (...args) => {
    const { delayMs, error } = faultFor(call, args[0]);
    if (delayMs) await sleep(delayMs);
    if (error) throw error;
    return promised(...args);
  };
}
syncBuiltinESMExports();
