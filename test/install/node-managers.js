// Real Node.js binaries in the folders of each installer, with the package installed there by the real npm.
import { cpSync, existsSync, linkSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { NEW } from "../support/pi.js";
import { runProgram } from "../support/program.js";
import { remove } from "../support/remove.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { install } from "./installing.js";

const versioned = (folder) => ({ folder, prefix: folder });

/** From the home folder: the `folder` of one version, which an upgrade deletes, and npm's global `prefix` for it. */
export const MANAGERS = {
  Homebrew: (version) => ({ folder: `brew/Cellar/node/${version}_1`, prefix: "brew" }),
  nvm: (version) => versioned(`.nvm/versions/node/v${version}`),
  fnm: (version) => versioned(`.local/share/fnm/node-versions/v${version}/installation`),
  Volta: (version) => ({
    folder: `.volta/tools/image/node/${version}`,
    prefix: ".volta/tools/image/packages/pi-ask-sidecar",
  }),
};

export const [FIRST, SECOND] = ["20.9.0", "22.23.3"];
const BINARIES = { [FIRST]: SYSTEM_NODE, [SECOND]: NEW.command[0] };

function placeBinary(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  try {
    linkSync(from, to);
  } catch {
    cpSync(from, to);
  }
}

/** A home folder with no Node.js on its PATH, as for an agent that the Dock has started. */
export function makeComputer(tarball) {
  const scratch = makeScratch({ asInstalled: true });
  scratch.env.PATH = join(scratch.root, "bin");
  const inHome = (...path) => join(scratch.env.HOME, ...path);
  const launcher = inHome(".local/share/ask-sidecar/ask-sidecar");

  function addNode(manager, version, binary = BINARIES[version]) {
    const { folder, prefix } = MANAGERS[manager](version);
    const path = inHome(folder, "bin/node");
    placeBinary(realpathSync(binary), path);
    if (manager === "Homebrew") {
      const link = inHome(prefix, "bin/node");
      mkdirSync(dirname(link), { recursive: true });
      rmSync(link, { force: true });
      symlinkSync(path, link);
    }
    const npm = (...args) => install(scratch.cwd, ["npm", ...args, "--global", "--prefix", inHome(prefix)]);
    const copy = inHome(prefix, "lib/node_modules/pi-ask-sidecar");
    return {
      path,
      copy,
      installPackage: (source = tarball) => npm("install", source),
      uninstallPackage: () => npm("uninstall", "pi-ask-sidecar"),
      run: (...args) => runProgram(path, [join(copy, "dist/cli.js"), ...args], scratch),
      remove: () => remove(inHome(folder)),
    };
  }

  return {
    scratch,
    inHome,
    launcher,
    addNode,
    hasSpare: () => existsSync(join(launcher, "../spare")),
    launch: (...args) => runProgram(launcher, args, scratch),
  };
}
