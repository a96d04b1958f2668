// Packs ask-sidecar.vsix from the extension and the built sidecar. `npm run package` runs it in this folder.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build, transform } from "esbuild";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

async function toolContribution() {
  const { code } = await transform(readFileSync("../../protocol/call/tool.ts", "utf8"), { loader: "ts" });
  const { TOOL } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return {
    name: TOOL.name,
    toolReferenceName: TOOL.name,
    canBeReferencedInPrompt: true,
    displayName: "Ask the user",
    userDescription: "Ask you questions, with options to pick from",
    icon: "$(question)",
    modelDescription: TOOL.description,
    inputSchema: TOOL.inputSchema,
  };
}

const { type, scripts, devDependencies, ...manifest } = readJson("package.json");
manifest.version = readJson("../../package.json").version;
manifest.contributes.languageModelTools = [await toolContribution()];
manifest.files = ["*.cjs", "LICENSE"];

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/package.json", JSON.stringify(manifest, null, 2));
copyFileSync("../../dist/sidecar.cjs", "dist/sidecar.cjs");
copyFileSync("../../LICENSE", "dist/LICENSE");
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  // The `main` of jsonc-parser requires its parts at run time, which a bundle can't do.
  mainFields: ["module", "main"],
  external: ["vscode"],
  logLevel: "warning",
});
await createVSIX({ cwd: "dist", packagePath: "ask-sidecar.vsix", dependencies: false, allowMissingRepository: true });
