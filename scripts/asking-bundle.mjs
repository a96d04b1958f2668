// How dist/asking.cjs is built, so that it loads only what the first paint of a question needs.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { leanLibraries } from "./lean-libraries.mjs";

const PI_TUI = /[\\/]pi-tui-standalone[\\/]/;
const EMOJI_PATTERN = "/^\\p{RGI_Emoji}$/v";

const leanPiTui = {
  name: "lean pi-tui",
  setup(build) {
    // pi-tui does not declare itself free of side effects, so its Markdown parser would be bundled and run.
    build.onResolve({ filter: /^\./ }, ({ importer, resolveDir, path }) =>
      PI_TUI.test(importer) ? { path: resolve(resolveDir, path), sideEffects: false } : undefined,
    );
    build.onLoad({ filter: /pi-tui-standalone.dist.utils\.js$/ }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      if (!source.includes(EMOJI_PATTERN)) throw new Error(`pi-tui has no ${EMOJI_PATTERN}. Update EMOJI_PATTERN.`);
      return { contents: source.replace(EMOJI_PATTERN, "lazyEmojiPattern") };
    });
  },
};

/** commander and pi-tui load this module at once, which takes 3 ms. */
const lazyChildProcess = {
  name: "lazy child_process",
  setup(build) {
    const namespace = "lazy";
    const lazy = (name) => `export const ${name} = (...given) => require("node:child_process").${name}(...given);`;
    const contents = ["spawn", "spawnSync", "execFile", "execFileSync", "execSync"].map(lazy).join("\n");
    build.onResolve({ filter: /^(node:)?child_process$/ }, (found) =>
      found.namespace === namespace ? undefined : { path: "child_process", namespace },
    );
    build.onLoad({ filter: /^/, namespace }, () => ({ contents }));
  },
};

export const askingBundle = (common) => ({
  ...common,
  entryPoints: ["launcher/asking.ts"],
  outfile: "dist/asking.cjs",
  minify: true,
  alias: { "@mariozechner/pi-tui": "pi-tui-standalone" },
  plugins: [leanLibraries, leanPiTui, lazyChildProcess],
  inject: ["launcher/lazy-unicode.ts"],
  define: { ...common.define, "import.meta.url": "bundleUrl", "Intl.Segmenter": "LazySegmenter" },
  // launcher/code-cache.ts calls it, as a script that has no `import()`.
  banner: { js: '(function (require, bundleUrl, wantedCache) { "use strict";' },
  footer: { js: "})" },
  supported: { "dynamic-import": false },
});
