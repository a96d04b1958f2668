// Holds the source to the layers in docs/architecture.md. Type-only imports count too.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** The first rule whose folder holds a file applies to it. */
const RULES = [
  {
    folder: "server/questionnaire/",
    allows:
      /^(server\/questionnaire\/|protocol\/(schemas\/|read-call\/|(clean-text|defined|latest|rows|summary)\.ts)|zod$)/,
    forbids: /\b(Date|setTimeout|setInterval|setImmediate|performance|process|crypto|fetch|console|Math\.random)[.(]/,
  },
  { folder: "server/", allows: /^(server\/|protocol\/(?!host\/)|node:|zod$|fast-json-patch$)/ },
  { folder: "protocol/", allows: /^(protocol\/|node:|(zod|ajv|env-paths|fast-json-patch|vscode-jsonrpc\/node)$)/ },
  { folder: "client-pi/panel/", allows: /^(client-pi\/panel\/|protocol\/|@mariozechner\/pi-tui$)/ },
  { folder: "client-pi/", allows: /^(client-pi\/|protocol\/|node:|@mariozechner\/pi-(ai|coding-agent|tui)$)/ },
  {
    folder: "cli/",
    allows:
      /^(cli\/|protocol\/|client-pi\/(panel\/index|demo)\.ts|server\/journal\/(files|printed|status)\.ts|node:|commander$|@modelcontextprotocol\/server|@mariozechner\/pi-tui$)/,
  },
  { folder: "editors/vscode/src/", allows: /^(editors\/vscode\/src\/|protocol\/|node:|vscode$)/ },
];
/** These load zod, which only the build may do. */
const SCHEMAS = /^(protocol\/schemas\/|server\/questionnaire\/state-schema\.ts|server\/journal\/format\.ts|zod$)/;
const IMPORT = /^(?:import|export)( type)?\s(?:[^;"]*?\sfrom\s+)?"([^"]+)";|\b(?:import|require)\("([^"]+)"\)/gm;

function faultsIn(file) {
  const source = readFileSync(file, "utf8");
  const { allows, forbids, folder } = RULES.find((rule) => file.startsWith(rule.folder));
  const faults = [...source.matchAll(IMPORT)].flatMap(([, typeOnly, named, loaded]) => {
    const specifier = named ?? loaded;
    const target = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : specifier;
    if (!allows.test(target)) return `${folder} may not import ${target}`;
    return SCHEMAS.test(target) && !SCHEMAS.test(file) && !typeOnly ? `import ${target} with \`import type\`` : [];
  });
  const impure = forbids?.exec(source)?.[1];
  return [...faults, ...(impure ? [`${folder} is pure, and may not use ${impure}`] : [])].map((it) => `${file}: ${it}`);
}

const files = RULES.flatMap(({ folder }) =>
  readdirSync(folder, { recursive: true }).map((name) => folder + name.replaceAll("\\", "/")),
);
const faults = [...new Set(files)].filter((file) => file.endsWith(".ts")).flatMap(faultsIn);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
