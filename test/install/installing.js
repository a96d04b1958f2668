import { delimiter, dirname } from "node:path";
import { expect } from "vitest";
import { runProgram } from "../support/program.js";
import { SYSTEM_NODE } from "../support/scratch.js";

/** The user's PATH with this Node first, and without the checkout's tools that npm put on it. */
export function pathWith(node = SYSTEM_NODE) {
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  return [dirname(node), ...folders].join(delimiter);
}

/** What npm and vitest set for this run, or a git hook that started it. */
const OF_THIS_RUN =
  /^(npm_(?!config_)|npm_config_local_prefix$|NODE_ENV$|NODE_PATH$|VITEST|GIT_(DIR|INDEX_FILE|WORK_TREE)$)/;

/** Runs an installer with the user's own registry, certificates and cache. Fails with its output, or returns stdout. */
export async function install(cwd, [command, ...args], env) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THIS_RUN.test(name)));
  const { code, stdout, stderr } = await runProgram(command, args, {
    cwd,
    env: { ...inherited, PATH: pathWith(), npm_config_prefer_offline: "true", ...env },
  });
  expect(code, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}
