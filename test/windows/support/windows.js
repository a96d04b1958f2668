// One user's folders and environment on Windows, and programs that run as that user.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { OLD } from "../../cli/mcp/client.js";
import { pairedPage } from "../../cli/web/browser.js";
import { onCleanUp } from "../../support/cleanup.js";
import { killTrees } from "../../support/processes.js";
import { startProgram } from "../../support/program.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { textSoFar } from "../../support/text-so-far.js";
import { until } from "../../support/until.js";
import { CLI, NODE, NODE_FOLDER, onWindows } from "./paths.js";

export const fixture = (name) => onWindows(join(ROOT, "test/windows/fixtures", name));

/** Nothing names our folders, so they are where a user has them. The home's name has a space and an accent. */
export function makeWindowsUser() {
  const scratch = makeScratch({ asInstalled: true });
  const home = join(scratch.root, "café home");
  const [roaming, local, bin] = ["AppData/Roaming", "AppData/Local", "AppData/Roaming/npm"].map((path) => {
    mkdirSync(join(home, path), { recursive: true });
    return join(home, path);
  });
  const windowsEnv = {
    USERPROFILE: onWindows(home),
    APPDATA: onWindows(roaming),
    LOCALAPPDATA: onWindows(local),
    TEMP: onWindows(scratch.tmp),
    SystemRoot: "C:\\windows",
    ComSpec: "C:\\windows\\system32\\cmd.exe",
    Path: ["C:\\windows\\system32", NODE_FOLDER, onWindows(bin)].join(";"),
    PATHEXT: ".COM;.EXE;.BAT;.CMD",
  };
  const { wine, env: wineEnv } = inject("wine");
  let started = 0;

  /** The Linux command that runs this Windows command. stderr goes to a file, since every descendant inherits it. */
  function relayed([command, ...args], env, cwd = onWindows(scratch.cwd)) {
    const log = scratch.write(`stderr-${started++}`, "");
    const order = JSON.stringify({ command, args, cwd, env: { ...windowsEnv, ...env } });
    return {
      command: "sh",
      args: ["-c", 'exec "$@" 2>>"$0"', log, wine, NODE, fixture("relay.cjs"), order],
      cwd: scratch.cwd,
      env: { ...wineEnv, ASK_TEST_SCRATCH: scratch.root },
      log,
    };
  }

  /** As `startProgram`. `kill()` ends the program as Task Manager does. */
  function start(words, { env, cwd, ...options } = {}) {
    const { command, args, log, ...place } = relayed(words, env, cwd);
    const program = startProgram(command, args, { ...place, ...options });
    const stderr = () => textSoFar(log);
    return { ...program, stderr, exited: program.exited.then((ended) => ({ ...ended, stderr: stderr() })) };
  }

  const startCommand = (args, options) => start([NODE, CLI, ...args], { input: "", ...options });

  return {
    ...scratch,
    home,
    /** On the user's PATH. */
    bin,
    stateDir: join(local, "ask-sidecar/Log"),
    settingsFile: join(roaming, "ask-sidecar/Config/settings.json"),
    killAll: () => killTrees(...scratch.processes()),
    start,
    startCommand,
    runCommand: (args, options) => startCommand(args, options).exited,

    /** The MCP SDK's client on a server that this command starts. */
    async connectMcp(words, { env, capabilities = {} } = {}) {
      const { log, ...command } = relayed(words, env);
      const [client, transport] = [OLD.create(capabilities), new OLD.Transport(command)];
      onCleanUp(() => client.close());
      await client.connect(transport).catch((error) => Promise.reject(new Error(`${error.message} ${textSoFar(log)}`)));
      return { client, kill: () => process.kill(transport.pid, "SIGKILL") };
    },
  };
}

/** Waits for the link that a command prints, and gives what `pairedPage` takes. */
export async function pageOf(program) {
  const what = () => `a link. The command printed: ${program.stdout()}${program.stderr()}`;
  const link = await until(() => /^(http\S+)\n/.exec(program.stdout())?.[1], what);
  return { link, port: Number(new URL(link).port) };
}

/** A user who runs `ask-sidecar web`, and has paired a browser. */
export async function userWithPage() {
  const user = makeWindowsUser();
  return { user, page: await pairedPage(await pageOf(user.startCommand(["web", "--port", "0"]))) };
}

export const typeDraft = (page, text) => page.act({ kind: "type", field: "custom", page: 0, row: 0, from: "", text });

export const missedBy = async (user) => JSON.parse((await user.runCommand(["history", "--missed", "--json"])).stdout);
