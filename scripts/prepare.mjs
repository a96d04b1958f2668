// npm's `prepare`, which runs after an install in a clone, and before the package is packed or installed from git.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const { name } = JSON.parse(readFileSync("package.json", "utf8"));

/** `npm install -g`, of a git address or of a fresh clone, runs this script before it has installed anything here. */
function installLibraries() {
  execSync("npm ci --omit=dev --ignore-scripts --no-audit --no-fund", {
    stdio: "inherit",
    env: { ...process.env, npm_config_global: "false", npm_config_location: "project", npm_config_include: "optional" },
  });
}

/**
 * Before version 12, npm prepares a git address with a second `npm install -g`, which links the package's global folder
 * to a temporary clone. The package would be unpacked through that link, and deleted with the clone (npm/cli#6984).
 */
function replaceLinkToClone() {
  const prefix = process.env.npm_config_global_prefix ?? "";
  const folder = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  const isLink = existsSync(folder) && lstatSync(folder).isSymbolicLink();
  if (!isLink || realpathSync(folder) !== realpathSync(".")) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

const isTemporaryClone = basename(process.cwd()).startsWith("git-clone");
// npm sets this variable for that second install, which still needs the link. It then runs this script once more.
if (isTemporaryClone && !process.env._PACOTE_NO_PREPARE_) replaceLinkToClone();
if (!existsSync("node_modules/esbuild")) installLibraries();
await import("./build.mjs");
