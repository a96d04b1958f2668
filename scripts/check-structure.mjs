// Holds the source below the working folder to docs/contributing/architecture.md. Biome refuses cycles, and knip unused code.
import { globSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const SHARED = ["protocol/", "client/", "node:"];
const inServer = (...folders) => folders.map((folder) => `server/${folder}/`);

/** What each folder may import besides itself, by the start of a path or a package's name. The first match applies. */
const LAYERS = {
  "protocol/": ["node:", "env-paths", "fast-json-patch", "jsonc-parser", "vscode-jsonrpc", "zod"],
  "server/questionnaire/": ["protocol/", "zod"],
  "server/screens/": ["protocol/", "node:", ...inServer("journal", "notifications", "presenters", "questionnaire")],
  "server/": ["protocol/", "node:", "cross-spawn", "zod"],
  "client/panel/": [...SHARED, "@mariozechner/pi-tui"],
  "client/": SHARED,
  "client-pi/": [...SHARED, "@mariozechner/pi-", "zod"],
  "cli/agents/setup/": [...SHARED, "cli/", "@decimalturn/toml-patch", "jsonc-parser"],
  "cli/agents/opencode/": [...SHARED, "cli/", "solid-js"],
  "cli/telegram/": [...SHARED, "cli/", "grammy"],
  "cli/web/push/": [...SHARED, "cli/", "web-push"],
  "cli/": [...SHARED, "@mariozechner/pi-tui", "@modelcontextprotocol/server", "commander", "open", "uqr", "ws"],
  "launcher/": [...SHARED, "cli/", "server/serve.ts"],
  "client-web/": ["protocol/", "preact", "prismjs", "vscode-jsonrpc/browser"],
  "editors/vscode/src/": [...SHARED, "vscode"],
};
const PURE = "server/questionnaire/";
const IMPURE =
  /\b(?:Date|setTimeout|setInterval|setImmediate|performance|process|crypto|fetch|console|Math\.random)(?=[.(])|protocol\/(?:wire|state-folder)/;
const IMPORT = /^(?:import|export)( type)?\s(?:[^;"]*?\sfrom\s+)?"([^"]+)"|\b(?:import|require)\("([^"]+)"\)/gm;
const EXPORTED_TYPE = /^export (?:declare |abstract )*(?:type|interface|class|enum) (\w+)/gm;

function read(path) {
  const source = readFileSync(path, "utf8");
  const imports = [...source.matchAll(IMPORT)].map(([, typeOnly, named, loaded]) => {
    const specifier = named ?? loaded;
    return { typeOnly, target: specifier.startsWith(".") ? posix.join(posix.dirname(path), specifier) : specifier };
  });
  return { path, source, imports, layer: Object.keys(LAYERS).find((folder) => path.startsWith(folder)) };
}

const paths = globSync("**/*.{ts,tsx}", { exclude: ["**/node_modules", "**/dist", "test"] });
const files = paths.sort().map((path) => read(path.replaceAll("\\", "/")));
const schemas = files.filter(({ imports }) => imports.some(({ target }) => target === "zod")).map(({ path }) => path);

/** Type-only imports count too. */
function layerFaults({ layer, imports }) {
  if (!layer) return ["it is in no layer. Give its folder a row in LAYERS, in scripts/check-structure.mjs"];
  return imports
    .filter(({ target }) => ![layer, ...LAYERS[layer]].some((start) => target.startsWith(start)))
    .map(({ target }) => `${layer} may not import ${target}`);
}

const schemaFaults = ({ path, imports }) =>
  imports
    .filter(({ target, typeOnly }) => schemas.includes(target) && !schemas.includes(path) && !typeOnly)
    .map(({ target }) => `only the build may load zod, so import ${target} with \`import type\``);

function purityFaults({ layer, source }) {
  const used = layer === PURE && IMPURE.exec(source);
  return used ? [`${PURE} is pure, and may not use ${used[0]}`] : [];
}

const declaredIn = new Map();
const nameFaults = ({ path, source }) =>
  [...source.matchAll(EXPORTED_TYPE)].flatMap(([, name]) => {
    if (!declaredIn.has(name)) declaredIn.set(name, path);
    return declaredIn.get(name) === path ? [] : `${declaredIn.get(name)} exports a type named ${name} too. Rename one`;
  });

const faults = files.flatMap((file) =>
  [layerFaults, schemaFaults, purityFaults, nameFaults]
    .flatMap((check) => check(file))
    .map((it) => `${file.path}: ${it}`),
);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
