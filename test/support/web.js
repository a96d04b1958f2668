import { startProgram } from "./program.js";
import { SYSTEM_NODE } from "./scratch.js";
import { CLI } from "./sidecar.js";
import { until } from "./until.js";

/** The short code that is printed beside a link. */
export const TYPED_CODE = /\b[A-Z\d]{4}-[A-Z\d]{4}\b/;

/**
 * Starts `ask-sidecar web`, and waits for its link. `url` is the page's address, and `port` the one that it listens
 * on, also behind `--url`. `command` may be `["demo", "--web"]`.
 */
export async function startWeb(scratch, args = ["--port", "0"], { env, command = ["web"], cli = CLI } = {}) {
  const options = { cwd: scratch.cwd, env: { ...scratch.env, ...env }, input: "" };
  const program = startProgram(SYSTEM_NODE, [cli, ...command, ...args], options);
  const printed = (read) => until(read, () => `a link. The command printed: ${program.stdout()}${program.stderr()}`);
  const link = await printed(() => /^(.*)\n/.exec(program.stdout())?.[1]);
  const [url] = link.split("#");
  const listensAt = args.includes("--url")
    ? await printed(() => /listens at (\S+\/)/.exec(program.stderr())?.[1])
    : url;
  return { ...program, link, url, port: Number(new URL(listensAt).port) };
}
