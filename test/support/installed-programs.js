// Finds the programs that Node and npm don't bring, and installs those that are missing.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "ask-sidecar-editors");

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** Runs a step of the set-up. Its output is shown only if it fails. */
export function run(command, args, options) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
    ...options,
  });
  if (status !== 0)
    throw new Error(`\`${[command, ...args].join(" ")}\` failed:\n${error?.message ?? stdout + stderr}`);
}

/** The program on PATH, if `pattern` finds a minor version of at least `minor` in its `--version`. */
function fitOnPath(name, pattern, minor) {
  const path = onPath(name);
  if (!path) return undefined;
  return Number(execFileSync(path, ["--version"], { encoding: "utf8" }).match(pattern)?.[1]) >= minor
    ? path
    : undefined;
}

function fromCondaForge(name, version, wanted, pins = []) {
  const prefix = join(CACHE, `${name}-${version}`);
  const installed = join(prefix, "installed");
  if (!existsSync(installed)) {
    if (!onPath("micromamba")) throw new Error(`Put ${wanted} on PATH, or micromamba so that it can be installed.`);
    console.log(`Installing ${name} ${version} from conda-forge into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    run("micromamba", [
      "create",
      "-y",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      `${name}=${version}`,
      ...pins,
    ]);
    writeFileSync(installed, "");
  }
  return join(prefix, "bin", name);
}

/** `oldest` is the oldest Neovim that the plugin supports. Without micromamba, the one on PATH stands in for it. */
export function findNeovim(age) {
  const found = fitOnPath("nvim", /^NVIM v0\.(\d+)/, 10);
  if (found && (age === "current" || !onPath("micromamba"))) return found;
  // That build accepts later versions of these libraries, and then does not start.
  if (age === "oldest")
    return fromCondaForge("nvim", "0.10.0", "Neovim 0.10 or later", ["unibilium=2.1.1", "libtree-sitter<0.26"]);
  return fromCondaForge("nvim", "0.12", "Neovim 0.10 or later");
}

export const findCodeServer = () =>
  fitOnPath("code-server", /with Code 1\.(\d+)/, 108) ??
  fromCondaForge("code-server", "4.114", "code-server 4.108 or later");

export const findNtfy = () =>
  // Some builds have only the client.
  (onPath("ntfy") && spawnSync("ntfy", ["serve", "--help"]).status === 0 && onPath("ntfy")) ||
  fromCondaForge("ntfy", "2.21", "ntfy with its server");

export const findGeckodriver = () => onPath("geckodriver") ?? fromCondaForge("geckodriver", "0.37", "geckodriver");

/** `name` is Debian's package, `names` are those that its program may have on PATH, and `others` are packages it needs. */
function fromDebian(name, names = [name], others = []) {
  const packages = [name, ...others];
  const find = () => names.map(onPath).find(Boolean);
  if (find()) return find();
  if (process.getuid?.() !== 0 || !onPath("apt-get")) {
    throw new Error(`Put ${names[0]} on PATH. On Debian: sudo apt-get install ${packages.join(" ")}`);
  }
  console.log(`Installing Debian's ${name}`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  run("apt-get", ["update"], options);
  run("apt-get", ["-o", "DPkg::Lock::Timeout=300", "install", "-y", "--no-install-recommends", ...packages], options);
  return find();
}

export const findChromium = () => fromDebian("chromium", ["chromium", "chromium-browser", "google-chrome"]);
export const findFirefox = () => fromDebian("firefox-esr", ["firefox-esr", "firefox"]);
export const findWebKitDriver = () => fromDebian("webkit2gtk-driver", ["WebKitWebDriver"]);
export const findXvfb = () => fromDebian("xvfb", ["Xvfb"]);
export const findBubblewrap = () => fromDebian("bubblewrap", ["bwrap"]);
export const findSocat = () => onPath("socat") ?? fromCondaForge("socat", "1", "socat");
export const findCaddy = () => fromDebian("caddy");
export const findTmux = () => fromDebian("tmux");
export const findWine = () => fromDebian("wine", ["wine"], ["wine64"]);
