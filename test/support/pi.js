import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { askUser, startModel } from "./model.js";
import { sidecarOf } from "./processes.js";
import { startProgram } from "./program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "./scratch.js";
import { Terminal } from "./terminal.js";
import { Arrivals, until } from "./until.js";
import { waitForPanel } from "./waits.js";

const installed = (path) => join(ROOT, "node_modules", path);

function describeLine(name, node, folder, cli) {
  return { name, folder: installed(folder), command: [node, installed(`${folder}/${cli}`)] };
}

export const NEW = describeLine(
  "new",
  installed("node/bin/node"),
  "@earendil-works/pi-coding-agent",
  "dist/bundle/cli.js",
);
export const OLD = describeLine("old", SYSTEM_NODE, "@mariozechner/pi-coding-agent", "dist/cli.js");
/** For a case that meets a difference between the lines: `describe.each(LINES)("on $name pi", (line) => …)`. */
export const LINES = [NEW, OLD];
/** For every other case. Set ASK_TEST_BOTH_LINES=1 after changing the version of either line. */
export const DEFAULT_LINES = process.env.ASK_TEST_BOTH_LINES ? LINES : [NEW];

export { waitForPanel };

/** A pi lives for seconds, which is too short for V8's optimisers, or a full collection, to earn their cost. */
const FOR_A_SHORT_RUN = ["--no-opt", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering", "--initial-old-space-size=256"];

/** For what pi compiles after its start. jiti, which loads extensions, takes no other folder than this one in TMPDIR. */
function sharedCaches({ tmp, env }) {
  const folder = env.ASK_TEST_PRECOMPILED;
  if (!folder) return {};
  if (!existsSync(join(tmp, "jiti"))) symlinkSync(join(folder, "jiti"), join(tmp, "jiti"));
  return { NODE_COMPILE_CACHE: join(folder, "node") };
}

/**
 * Writes pi's configuration, and returns how to launch it. The options of every way to start pi:
 *
 * - `scratch`, `model`: share these with another program; by default they are new
 * - `script`: the model's first steps
 * - `ours: false` leaves our extension out; `extensions` are more paths, loaded before ours
 * - `askUser`: the content of ask-user.json; `settings`: pi's own; `args`; `env`; `cols`, `rows`
 */
export async function preparePi(line, options = {}) {
  if (process.env.ASK_TEST_NO_PI) throw new Error("This test starts pi, so name its file *.pi.test.js.");
  const { scratch = makeScratch(), model = await startModel(), ours = true, extensions = [], args = [] } = options;
  model.script(...(options.script ?? []));
  const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] };
  scratch.write("agent/models.json", { providers: { mock: provider } });
  // Where these are missing pi warns, and its screen would differ from machine to machine. No test searches files.
  for (const tool of ["fd", "rg"]) chmodSync(scratch.write(`agent/bin/${tool}`, "#!/bin/sh\n"), 0o755);
  const settingsFile = join(scratch.agentDir, "settings.json");
  scratch.write(settingsFile, {
    // `pi install` keeps its list of packages here.
    ...(existsSync(settingsFile) && JSON.parse(readFileSync(settingsFile, "utf8"))),
    defaultProvider: "mock",
    defaultModel: "scripted",
    ...options.settings,
  });
  if (options.askUser !== undefined) scratch.write("agent/ask-user.json", options.askUser);
  const loaded = [...extensions, ...(ours ? [ROOT] : [])].flatMap((path) => ["-e", path]);
  const [command, ...leading] = line.command;
  const env = { ...scratch.env, ...sharedCaches(scratch), ...options.env };
  const flags = env.ASK_TEST_PRECOMPILED ? FOR_A_SHORT_RUN : [];
  return { scratch, model, command, args: [...flags, ...leading, ...loaded, ...args], cwd: scratch.cwd, env };
}

/** The entries of the session that was written last. */
function readSession(scratch) {
  const folder = join(scratch.agentDir, "sessions");
  const [file] = (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(folder, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  // The last piece is empty, or a line that is still being written.
  const lines = file ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((entry) => JSON.parse(entry));
}

class Pi extends Terminal {
  #options;

  constructor(line, options, { scratch, model, command, args, cwd, env }) {
    super(command, args, { cols: options.cols, rows: options.rows, cwd, env });
    Object.assign(this, { line, scratch, model });
    this.#options = options;
  }

  /** pi names the terminal once its extensions have started. */
  isReady() {
    return this.titles.length > 0 && this.screen().includes("─");
  }

  /** Sends a message or a `/command` from pi's editor. */
  send(text) {
    // Pasted, so that no completion list opens and takes the Enter.
    this.paste(text);
    this.press("enter");
  }

  /** Has the model make these `ask_user` calls in one message, and waits until the panel takes keys. */
  async ask(...calls) {
    this.model.script(askUser(...calls));
    this.send("Ask me.");
    return this.waitForPanel();
  }

  waitForPanel(expected) {
    return waitForPanel(this, expected);
  }

  /** The next tool result that the model receives, parsed. Waits for the turn to end too. */
  async result() {
    const result = await this.model.nextResult().catch((error) => {
      throw new Error(`${error.message}\nThe screen:\n${this.screen()}`);
    });
    await this.waitForIdle();
    return result;
  }

  /** Waits until the model's last word is in the session and pi's spinner is gone. */
  async waitForIdle() {
    const lastMessage = () => this.session().findLast(({ type }) => type === "message")?.message;
    const isTurnOver = (last) => !last || (last.role === "assistant" && last.stopReason !== "toolUse");
    await this.waitFor((screen) => isTurnOver(lastMessage()) && !/[⠁-⣿] Working/.test(screen));
  }

  session() {
    return readSession(this.scratch);
  }

  /** Waits for this pi's sidecar, and gives its pid. After killing one, pass its pid to get the next. */
  sidecarPid(otherThan) {
    return sidecarOf(this.pid, otherThan);
  }

  /** Once this pi has ended, starts `pi -c` with the same folders and model. */
  async resume(options) {
    await until(() => this.exit, "pi to end before it is resumed");
    const { scratch, model } = this;
    const args = [...(this.#options.args ?? []).filter((arg) => arg !== "-c"), "-c"];
    return startPi(this.line, { ...this.#options, scratch, model, script: [], args, ...options });
  }
}

/** Starts pi on a terminal, without waiting for it. */
export async function launchPi(line, options = {}) {
  return new Pi(line, options, await preparePi(line, options));
}

/** Starts pi on a terminal, and waits until it takes a message. */
export async function startPi(line, options) {
  const pi = await launchPi(line, options);
  await pi.waitFor(() => pi.isReady());
  return pi;
}

/** Starts `pi -p PROMPT`; add `args: ["--mode", "json"]` for events. Await `exited` for `{code, stdout, stderr}`. */
export async function startPrintPi(line, prompt, options) {
  const { scratch, model, command, args, cwd, env } = await preparePi(line, options);
  const program = startProgram(command, [...args, "-p", prompt], { cwd, env, input: "" });
  return { ...program, scratch, model, session: () => readSession(scratch) };
}

/** Starts `pi --mode rpc`, and waits until it answers. */
export async function startRpcPi(line, options) {
  const { scratch, model, command, args, cwd, env } = await preparePi(line, options);
  const program = startProgram(command, [...args, "--mode", "rpc"], { cwd, env });
  const events = new Arrivals(() => `an event from pi. It wrote:\n${program.stdout().slice(-2000)}${program.stderr()}`);
  createInterface({ input: program.child.stdout }).on("line", (event) => events.add(JSON.parse(event)));
  const write = (message) => program.child.stdin.write(`${JSON.stringify(message)}\n`);
  let commands = 0;

  const pi = {
    ...program,
    scratch,
    model,
    events: events.all,
    session: () => readSession(scratch),
    /** The oldest event of this type, or that matches, that was not taken before. */
    nextEvent: (wanted) => events.next(typeof wanted === "string" ? ({ type }) => type === wanted : wanted),
    /** Sends a command, such as `{type: "abort"}`, and resolves with its response. */
    command(message) {
      const id = `command-${++commands}`;
      write({ ...message, id });
      return events.next((event) => event.type === "response" && event.id === id);
    },
    send: (message) => write({ type: "prompt", message }),
    /** The next dialog: `{method, title, options?, reply(value), dismiss()}`. */
    async nextDialog() {
      const dialog = await events.next(({ method }) => ["select", "input", "confirm", "editor"].includes(method));
      const respond = (response) => write({ type: "extension_ui_response", id: dialog.id, ...response });
      return { ...dialog, reply: (value) => respond({ value }), dismiss: () => respond({ cancelled: true }) };
    },
  };
  await pi.command({ type: "get_state" });
  return pi;
}
