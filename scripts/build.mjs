// Builds dist/. It needs only what libraries/package.json names, and bundles all that runs.
import { createHash } from "node:crypto";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { asAscii } from "./ascii.mjs";
import { askingBundle } from "./asking-bundle.mjs";
import { generate } from "./generate.mjs";
import { leanLibraries } from "./lean-libraries.mjs";
import { writeLicences } from "./licences.mjs";
import { emitTypes } from "./types.mjs";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  define: { PACKAGE_VERSION: JSON.stringify(version) },
  logLevel: "warning",
  // client/panel/pi-tui-compat.ts looks for exports that only another pi-tui has.
  logOverride: { "import-is-undefined": "silent" },
};
const esm = {
  ...common,
  format: "esm",
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
};
/** For a bundle that is the same end of all its connections; see generate.mjs. */
const onlyEnd = (end) => ({
  ...common,
  plugins: [leanLibraries],
  define: { ...common.define, ONLY_END: JSON.stringify(end) },
});

const bundles = [
  // CommonJS starts faster than a module, and the sidecar's start is on the path of the first question.
  { ...onlyEnd("sidecar"), entryPoints: ["server/main.ts"], outfile: "dist/sidecar.cjs", minify: true },
  { ...esm, entryPoints: ["protocol/index.ts"], outfile: "dist/protocol.js" },
  {
    ...esm,
    entryPoints: ["launcher/cli.ts"],
    outfile: "dist/cli.js",
  },
  {
    ...esm,
    entryPoints: { "cli-main": "cli/main.ts" },
    outdir: "dist",
    splitting: true,
    chunkNames: "cli-[name]-[hash]",
    plugins: [leanLibraries],
    alias: { "@mariozechner/pi-tui": "pi-tui-standalone" },
    minifyWhitespace: true,
    minifySyntax: true,
  },
  { ...common, plugins: [leanLibraries], entryPoints: ["launcher/start.ts"], outfile: "dist/start.cjs", minify: true },
  {
    ...common,
    format: "esm",
    entryPoints: ["cli/agents/opencode/plugin.ts"],
    outfile: "dist/opencode-plugin.js",
    external: ["solid-js"],
  },
  // Claude Code reads a mod's code before it runs it, and shows the user what it calls, so it is not minified.
  {
    ...common,
    platform: "neutral",
    target: "es2023",
    entryPoints: ["cli/agents/claude/mod.ts"],
    outfile: "dist/claude-mod.js",
  },
  askingBundle(common),
  {
    // A function of `require`, so that client-pi/ask-sidecar.ts can hand in the running pi's own modules.
    // The brackets around it make V8 compile it at once rather than parse it twice, which saves 15 ms of pi's start.
    ...onlyEnd("host"),
    entryPoints: ["client-pi/extension.ts"],
    outfile: "dist/extension.cjs",
    minify: true,
    external: ["@mariozechner/*"],
    banner: { js: "exports.load = (function (require) { const module = { exports: {} };" },
    footer: { js: "return module.exports; });" },
  },
  {
    entryPoints: ["index.html", "manifest.webmanifest", "icons/*", "page.css", "page.tsx", "worker/worker.ts"].map(
      (file) => `client-web/${file}`,
    ),
    outdir: "dist/web",
    entryNames: "[name]",
    loader: { ".html": "copy", ".webmanifest": "copy", ".svg": "copy", ".png": "copy" },
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome110", "firefox121", "safari16.4"],
    define: common.define,
    logLevel: "warning",
  },
];

/** Names the page's build by its files, so that a browser can tell an old page or an old copy from the server's. */
function stampPage(folder) {
  const hash = createHash("sha256");
  for (const name of readdirSync(folder).sort()) hash.update(readFileSync(`${folder}/${name}`));
  const stamp = hash.digest("hex").slice(0, 16);
  for (const path of [`${folder}/index.html`, `${folder}/worker.js`])
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("%BUILD%", stamp));
  writeFileSync(`${folder}/build.txt`, stamp);
}

rmSync("dist", { recursive: true, force: true });
await generate();
writeLicences(await Promise.all(bundles.map((bundle) => build({ ...bundle, metafile: true }))));
for (const path of ["dist/sidecar.cjs", "dist/extension.cjs", "dist/asking.cjs"])
  writeFileSync(path, asAscii(readFileSync(path, "utf8")));
stampPage("dist/web");
// `open` looks for this script beside its own code.
cpSync("node_modules/open/xdg-open", "dist/xdg-open");
chmodSync("dist/cli.js", 0o755);
emitTypes();
