import { readFileSync } from "node:fs";

const libraries = Object.keys(JSON.parse(readFileSync("libraries/package.json", "utf8")).dependencies);

export default {
  ignoreWorkspaces: ["libraries"],
  workspaces: {
    ".": {
      // A `!` marks the product, in which a file that only tests import is unused too.
      entry: [
        "{protocol/index,server/main,cli/main,launcher/{cli,asking,start,lazy-unicode},client-pi/ask-sidecar,client-pi/extension,editors/vscode/src/extension}.ts!",
        // The build loads these by their paths.
        "client-web/{page.tsx,worker/worker.ts}!",
        "cli/agents/opencode/plugin.ts!",
        "cli/agents/claude/mod.ts!",
        "{protocol/schemas/methods,server/journal/format,client-pi/settings-schema,protocol/settings/shared-schema}.ts!",
        "editors/vscode/package.mjs",
        "test/**/*.test.js",
        // Tests start these as programs, or load them into pi.
        "test/**/fixtures/*.{ts,js,mjs,cjs}",
      ],
      project: [
        "{protocol,server,client,client-pi,client-web,cli,launcher,editors/vscode/src}/**/*.{ts,tsx}!",
        "**/*.{ts,js,mjs,cjs}",
      ],
    },
  },
  ignoreDependencies: [
    // The workspace `libraries` lists these. knip would call it needless to ignore zod and pi-tui-standalone.
    ...libraries.filter((name) => name !== "zod" && name !== "pi-tui-standalone"),
    // The benchmark loads it into pi.
    "@juicesharp/rpiv-ask-user-question",
    // Tests must meet the copy that pi brings.
    "@mariozechner/pi-agent-core",
    // opencode hands it to its plugins.
    "solid-js",
    // In editors/vscode/package.json.
    "@vscode/vsce",
    "vscode",
  ],
  ignoreBinaries: ["ask-sidecar", "ntfy"],
  // `connect` is `connectSupervised` with the narrower type that the package exports.
  exclude: ["duplicates"],
};
