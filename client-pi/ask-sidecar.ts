// pi compiles this file at start and gives it the running pi's own modules. It stays tiny, and hands them to the build.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import * as ai from "@mariozechner/pi-ai";
import * as agent from "@mariozechner/pi-coding-agent";
import * as tui from "@mariozechner/pi-tui";

type Activate = (pi: agent.ExtensionAPI, sidecar: string, entry: string) => void;
type Build = { load(require: (name: string) => unknown): { activate: Activate } };

/** `entry` is the file that pi loaded, which is the launcher's after `ask-sidecar setup pi`. */
export default function askSidecar(pi: agent.ExtensionAPI, entry = fileURLToPath(import.meta.url)): void {
  const inPackage = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
  const build = inPackage("dist/extension.cjs");
  if (!existsSync(build)) throw new Error(`pi-ask-sidecar is not built. Run \`npm ci\` in ${inPackage("")}`);
  const requireHere = createRequire(build);
  const hosted: Record<string, unknown> = {
    "@mariozechner/pi-ai": ai,
    "@mariozechner/pi-coding-agent": agent,
    "@mariozechner/pi-tui": tui,
  };
  const { activate } = (requireHere(build) as Build).load((name) => hosted[name] ?? requireHere(name));
  activate(pi, inPackage("dist/sidecar.cjs"), entry);
}
