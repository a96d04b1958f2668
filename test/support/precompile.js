// Most of a short run of Node goes to finding, parsing and compiling its code. So `npm test` first joins the built files
// of each program into one script, which fixtures/precompiled.cjs runs in their place, from bytecode.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { asAscii } from "../../scripts/ascii.mjs";
import { remove } from "./remove.js";

const ROOT = join(import.meta.dirname, "../..");
const OURS = ["dist/cli.js", "dist/cli-main.js", "dist/sidecar.cjs", "dist/extension.cjs"];
const PIS = [
  "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli-runtime.js",
  "node_modules/@mariozechner/pi-coding-agent/dist/cli.js",
];

/** No edit changes a result, and none is made in our own code. */
const EDITS_OF_PACKAGES = [
  // Old pi hands an extension the modules that it runs on, as its own binary does, and not the copies on disk.
  ["isBunBinary ? { virtualModules", "true ? { virtualModules"],
  // These take a sixth of a run of pi. launcher/lazy-unicode.ts makes them only for text that needs them.
  ["/^\\p{RGI_Emoji}$/v", "lazyEmojiPattern"],
  ['new RegExp("^\\\\p{RGI_Emoji}$","v")', "lazyEmojiPattern"],
  ["new Intl.Segmenter(", "new LazySegmenter("],
];

function load({ path }) {
  // Each file keeps its own place, from which it finds its neighbours.
  const ownPlace = ["import.meta.url", JSON.stringify(pathToFileURL(path).href)];
  const edits = [ownPlace, ...(path.includes("node_modules") ? EDITS_OF_PACKAGES : [])];
  const source = readFileSync(path, "utf8").replace(/^#!.*/, "");
  return { contents: edits.reduce((text, [old, edited]) => text.replaceAll(old, () => edited), source) };
}

async function writeScript(entry, folder) {
  const path = realpathSync(join(ROOT, entry));
  const outfile = join(folder, encodeURIComponent(path));
  if (existsSync(outfile)) return;
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    write: false,
    platform: "node",
    minifyWhitespace: true,
    // These load files from their own folders, in ways that esbuild can't follow.
    external: ["koffi", "@mariozechner/clipboard", "@silvia-odwyer/photon-node"],
    // A script that comes from bytecode has no `import()`.
    supported: { "dynamic-import": false },
    inject: [join(ROOT, "launcher/lazy-unicode.ts")],
    banner: { js: '(function (exports, require, module, __filename, __dirname) { "use strict";' },
    footer: { js: "})" },
    plugins: [{ name: "load", setup: ({ onLoad }) => onLoad({ filter: /\.m?js$/ }, load) }],
    logLevel: "error",
  });
  writeFileSync(outfile, asAscii(outputFiles[0].text));
}

/** vitest's `globalSetup`, for each project in turn. The other suites, the soak and the benchmark run without it. */
export async function setup({ name }) {
  if (process.env.ASK_TEST_AS_INSTALLED) return undefined;
  process.env.ASK_TEST_PRECOMPILED ??= mkdtempSync(join(tmpdir(), "ask-precompiled-"));
  const folder = process.env.ASK_TEST_PRECOMPILED;
  mkdirSync(join(folder, "jiti"), { recursive: true });
  await Promise.all([...OURS, ...(name === "pi" ? PIS : [])].map((entry) => writeScript(entry, folder)));
  // If this run fails, so will the tests, which say more.
  if (name === "pi") spawnSync(process.execPath, [join(import.meta.dirname, "fixtures/first-run.js")]);
  return () => remove(folder, { force: true });
}
