import { join, resolve } from "node:path";
import jsonPatch from "fast-json-patch";
import { connect } from "../../protocol/wire/connection.ts";
import { runInThisProcess } from "./in-this-process.js";
import { commandOf } from "./processes.js";
import { startProgram } from "./program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "./scratch.js";
import { jsonFilesSoFar } from "./text-so-far.js";
import { Arrivals, until } from "./until.js";
import { openWire, socketStreams } from "./wire.js";

/** ASK_TEST_DIST names the `dist/` of another checkout, to see whether a test finds the faults of that version. */
const DIST = resolve(ROOT, process.env.ASK_TEST_DIST || "dist");
export const SIDECAR = join(DIST, "sidecar.cjs");
export const CLI = join(DIST, "cli.js");

const RECORDED = [
  "configured",
  "attention",
  "ask/ended",
  "ask/pending",
  "waiting/changed",
  "waiting/push",
  "journal/changed",
  "warning",
];

/** One end of a real connection. It follows the view, queues dialogs and records notifications. */
class Host {
  /** The open questionnaire's id and patched view. */
  id;
  view;
  #revision;
  #notifications = new Arrivals("a notification");
  #dialogs = new Arrivals("a dialog");

  constructor(streams, handlers) {
    const recorded = (method, follow) => ({
      [method]: (params) => {
        this.#notifications.add({ method, params });
        follow?.(params);
      },
    });
    const queued = (kind) => (params, signal) =>
      new Promise((reply, fail) => {
        const pick = (...indices) => reply({ indices });
        const type = (text) => reply({ text });
        this.#dialogs.add({ kind, ...params, signal, reply, fail, pick, type, dismiss: () => reply(null) });
      });
    this.connection = connect(streams, {
      ...recorded("view/open", ({ id, revision, view }) => this.#show(id, revision, view)),
      ...recorded("view/patch", (params) => this.#apply(params)),
      ...recorded("view/close", ({ id }) => id === this.id && this.#show()),
      ...Object.assign(...RECORDED.map((method) => recorded(method))),
      "dialog/select": queued("select"),
      "dialog/input": queued("input"),
      ...handlers,
    });
  }

  #show(id, revision, view) {
    this.id = id;
    this.#revision = revision;
    this.view = view;
  }

  #apply({ id, revision, patch }) {
    try {
      if (id !== this.id || revision !== this.#revision + 1) throw new Error(`Patch ${revision} is out of turn.`);
      this.#show(id, revision, jsonPatch.applyPatch(this.view, structuredClone(patch), true, false).newDocument);
    } catch (error) {
      // Thrown here it would only close the connection, and it must fail the test.
      void Promise.reject(error);
    }
  }

  async initialize(params) {
    this.initialized = await this.request("initialize", { protocolVersion: 1, client: { name: "test" }, ...params });
    this.socket = this.initialized.socket;
    return this;
  }

  request(method, params = {}, signal = undefined) {
    return this.connection.request(method, params, signal);
  }

  /** Resolves with `{text, details, result}`, where `result` is `text` parsed. Await it after answering. */
  ask(call, { signal, ...params } = {}) {
    const asked = this.request("ask", { arguments: call, ...params }, signal).then((reply) => ({
      ...reply,
      result: JSON.parse(reply.text),
    }));
    // A test may end with its question open.
    asked.catch(() => {});
    return asked;
  }

  waitForView(matches = () => true) {
    const what = () => `a view where ${matches}. The view: ${JSON.stringify(this.view)?.slice(0, 2000)}`;
    return until(() => this.view && matches(this.view) && this.view, what);
  }

  /** Sends intents in turn, once a view is open: `send("select", {kind: "move", by: 1, wrap: true})`. */
  async send(...intents) {
    for (const intent of intents) {
      await this.waitForView();
      await this.request("intent", { id: this.id, intent: typeof intent === "string" ? { kind: intent } : intent });
    }
    return this.view;
  }

  /** Saves text in the open editor. */
  save(text) {
    return this.send({ kind: "save", editor: this.view.editor.id, text });
  }

  draft(text) {
    return this.send({ kind: "draft", editor: this.view.editor.id, text });
  }

  /** The dialog's params, with `kind`, `signal`, `pick(...indices)`, `type(text)`, `dismiss()`, `reply`, `fail`. */
  nextDialog() {
    return this.#dialogs.next();
  }

  get dialogs() {
    return this.#dialogs.all;
  }

  /** The params of every such notification so far. */
  notifications(method) {
    return this.#notifications.all.filter((sent) => sent.method === method).map(({ params }) => params);
  }

  async nextNotification(method) {
    return (await this.#notifications.next((sent) => sent.method === method)).params;
  }
}

function spawnSidecar({ scratch = makeScratch(), env, maxFileBlocks } = {}) {
  const options = { cwd: scratch.cwd, env: { ...scratch.env, ...env }, keepStdout: false };
  const limited = maxFileBlocks ? ["sh", "-c", `ulimit -f ${maxFileBlocks} && exec "$@"`, "sh"] : [];
  const [command, ...args] = [...limited, SYSTEM_NODE, SIDECAR];
  const { child, pid, exited, kill, stderr } = startProgram(command, args, options);
  return { scratch, pid, exited, kill, stderr, streams: { input: child.stdout, output: child.stdin } };
}

/** The real sidecar, initialized, with `pid`, `exited`, `kill` and `scratch`. Other options go to `initialize`. */
export function startSidecar({ scratch, env, maxFileBlocks, handlers, presents = "view", ...params } = {}) {
  const sidecar = spawnSidecar({ scratch, env, maxFileBlocks });
  return Object.assign(new Host(sidecar.streams, handlers), sidecar).initialize({ presents, ...params });
}

/**
 * The same inside the test's process, which is much quicker. It has no `kill` or `exited`, and shares its pid with the
 * test. So use `startSidecar` where the process matters, and for a second sidecar in one scratch.
 */
export function serveHere({ scratch = makeScratch(), env, handlers, presents = "view", ...params } = {}) {
  const streams = runInThisProcess(SIDECAR, scratch, env);
  return Object.assign(new Host(streams, handlers), { scratch, streams, pid: process.pid }).initialize({
    presents,
    ...params,
  });
}

/** An asker on a sidecar's socket, initialized. */
export function connectToSocket(path, params) {
  return new Host(socketStreams(path)).initialize({ presents: "nothing", ...params });
}

/** What each running sidecar has announced for screens. */
export const announcements = ({ stateDir }) =>
  jsonFilesSoFar(join(stateDir, "screens")).map(({ path, text }) => ({ ...JSON.parse(text), file: path }));

/** Waits for the shared sidecar, and gives its pid. After killing one, pass its pid as `otherThan`. */
export const sharedSidecarIn = (scratch, otherThan) =>
  until(
    () => scratch.processes().find((pid) => pid !== otherThan && commandOf(pid).endsWith("sidecar.cjs --shared")),
    "the shared sidecar",
  );

export const screenSocketOf = ({ scratch, pid }) => announcements(scratch).find((each) => each.pid === pid)?.socket;

/** Another screen on a host's sidecar, initialized. `open()` takes the oldest that waits, and `socket` is its stream. */
export async function attachScreen(host, params) {
  const streams = socketStreams(await until(() => screenSocketOf(host), "an announcement"));
  const screen = new Host(streams);
  await screen.initialize({ presents: "view", listsWaiting: true, screenName: "phone", ...params });
  const waiting = async () => (await screen.request("waiting/list")).items;
  async function open(index = 0) {
    const { id } = await until(async () => (await waiting())[index], "a question");
    await screen.request("waiting/open", { id });
    return screen.view;
  }
  return Object.assign(screen, { waiting, open, socket: streams.input });
}

/** A screen on the shared sidecar, with its oldest question open. */
export async function openInSharedSidecar(scratch) {
  const screen = await attachScreen({ scratch, pid: await sharedSidecarIn(scratch) });
  await screen.open();
  return screen;
}

/** The real sidecar as raw bytes, before `initialize`. See wire.js. */
export function startRawSidecar(options) {
  const sidecar = spawnSidecar(options);
  return { ...sidecar, ...openWire(sidecar.streams) };
}
