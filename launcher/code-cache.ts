// Runs a bundle from the bytecode that an earlier run left beside it. Node 20 has no compile cache of its own.

// An `import` of a built-in module evaluates all of its lazy exports, which takes milliseconds.
const { createHash }: typeof import("node:crypto") = require("node:crypto");
const { readFileSync }: typeof import("node:fs") = require("node:fs");
const { fileURLToPath }: typeof import("node:url") = require("node:url");
const { Script }: typeof import("node:vm") = require("node:vm");

const SEAL_BYTES = 32;

/** A cache that is missing or can't be used. The bundle writes it, once it has run the code that should be in it. */
export interface WantedCache {
  path: string;
  content(): Buffer;
}

/** V8 takes bytecode for any source of the same length, and does not check it for damage. */
const sealOf = (source: Buffer, bytecode: Buffer): Buffer =>
  createHash("sha256").update(`${process.version} ${process.arch}`).update(source).update(bytecode).digest();

function readBytecode(path: string, source: Buffer): Buffer | undefined {
  try {
    const content = readFileSync(path);
    const bytecode = content.subarray(SEAL_BYTES);
    return sealOf(source, bytecode).equals(content.subarray(0, SEAL_BYTES)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

/** The bundle is a function expression; see scripts/asking-bundle.mjs. A cache holds only the code that has run. */
export function runCached(bundle: URL, cacheName: string): void {
  const source = readFileSync(bundle);
  const path = fileURLToPath(new URL(`${cacheName}.cache`, bundle));
  const cachedData = readBytecode(path, source);
  const script = new Script(source.toString(), { filename: fileURLToPath(bundle), cachedData });
  function content(): Buffer {
    const bytecode = script.createCachedData();
    return Buffer.concat([sealOf(source, bytecode), bytecode]);
  }
  const wanted: WantedCache | undefined = cachedData && !script.cachedDataRejected ? undefined : { path, content };
  script.runInThisContext()(require, bundle.href, wanted);
}
