// A page as the server meets it: real HTTP requests and a real WebSocket.
import { once } from "node:events";
import { request } from "node:http";
import { createConnection } from "node:net";
import { buffer } from "node:stream/consumers";
import jsonPatch from "fast-json-patch";
import { WebSocket } from "ws";
import { onCleanUp } from "../../support/cleanup.js";
import { Arrivals, until } from "../../support/until.js";
import { runCommand } from "../command.js";

/** `test/fixtures/web-v1/devices.json` has the hash of this token. */
export const SAMPLE_TOKEN = "sample-token-that-pairs-nothing-real-000000";

export const HELLO = {
  protocolVersion: 1,
  client: { name: "page" },
  presents: "view",
  showsAllQuestions: true,
  attachesImages: true,
  listsWaiting: true,
};

/** Resolves with `{status, headers, body, json}`. */
export async function send({ port }, path, { body, method = body === undefined ? "GET" : "POST", headers } = {}) {
  const sent = request({ host: "127.0.0.1", port, path, method, headers, agent: false });
  const [response] = await once(sent.end(body), "response");
  const bytes = await buffer(response);
  const json = response.headers["content-type"]?.includes("json") ? JSON.parse(bytes) : undefined;
  return { status: response.statusCode, headers: response.headers, body: bytes, json };
}

export const codeIn = (link) => new URLSearchParams(new URL(link).hash.slice(1)).get("pair");

export const tryCode = (web, code, headers) => send(web, "/pair", { body: JSON.stringify({ code }), headers });

export async function pair(web, link = web.link, headers = undefined) {
  const { json } = await tryCode(web, codeIn(link), headers);
  if (!json.token) throw new Error(json.message);
  return json.token;
}

/** `closed` resolves with the close code, and `refused` with the status of a refusal before the upgrade. */
export class Page {
  received = new Arrivals("a message for the page");
  rows = new Map();
  /** Of the open questionnaire. */
  id;
  view;
  #requests = 0;
  #sequence = 0;

  constructor({ port }, token, { path = "/socket", ...options } = {}) {
    const protocols = ["ask-sidecar", ...(token ? [`token.${token}`] : [])];
    this.socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, protocols, options).on("error", () => {});
    onCleanUp(() => this.socket.terminate());
    const event = (name, read) => new Promise((resolve) => this.socket.on(name, (...args) => resolve(read(...args))));
    this.opened = event("open", () => this);
    this.closed = event("close", (code) => code);
    this.refused = event("unexpected-response", (_, { statusCode }) => statusCode);
    this.socket.on("message", (data) => this.#take(JSON.parse(data)));
  }

  #take(message) {
    const { method, params } = message;
    if (method === "waiting/changed") {
      for (const { id } of params.gone) this.rows.delete(id);
      for (const item of params.items) this.rows.set(item.id, item);
    }
    if (method === "view/open") Object.assign(this, { id: params.id, view: structuredClone(params.view) });
    if (method === "view/open") this.#sequence = params.sequence;
    if (method === "view/patch") this.view = jsonPatch.applyPatch(this.view, params.patch, true, false).newDocument;
    if (method === "view/close") Object.assign(this, { id: undefined, view: undefined });
    this.received.add(message);
  }

  /** Resolves with the whole reply: `{result}` or `{error}`. */
  async request(method, params = {}) {
    await this.opened;
    const id = ++this.#requests;
    this.socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return this.received.next((message) => message.id === id);
  }

  notify(method, params) {
    this.socket.send(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  async next(method, matches = () => true) {
    return (await this.received.next((message) => message.method === method && matches(message.params))).params;
  }

  /** The row whose question or asker has this text. */
  row(text = "") {
    const find = () => [...this.rows.values()].find(({ question, asker }) => `${question} ${asker}`.includes(text));
    return until(find, () => `a row with "${text}" in ${JSON.stringify([...this.rows.values()])}`);
  }

  async open(text) {
    const { id } = await this.row(text);
    await this.request("waiting/open", { id });
    return this.next("view/open");
  }

  act(intent) {
    return this.request("intent", { id: this.id, intent, sequence: ++this.#sequence, seen: Number.MAX_SAFE_INTEGER });
  }

  /** Picks this option of the first question, and submits. */
  async answer(row) {
    await this.act({ kind: "check", page: 0, row, checked: true });
    return this.act({ kind: "submit" });
  }
}

/** A page that has been initialized. */
export async function openPage(web, token, { screenId = "tab-1", ...options } = {}) {
  const page = new Page(web, token, options);
  const { result, error } = await page.request("initialize", { ...HELLO, screenId });
  if (error) throw new Error(error.message);
  return Object.assign(page, { initialized: result, token });
}

export const pairedPage = async (web, options) => openPage(web, await pair(web), options);

export function upload(web, page, body, query = {}) {
  const fields = new URLSearchParams({ screen: "tab-1", id: page.id, page: 0, name: "shot.png", ...query });
  return send(web, `/images?${fields}`, { body, headers: { authorization: `Bearer ${page.token}` } });
}

/** What a second run of the command prints. */
export const freshLink = async (scratch) => (await runCommand(scratch, ["web", "--port", "0"])).stdout.trim();

/** A bare connection that sends this, and then nothing. */
export async function connectAndSend({ port }, text = "") {
  const socket = createConnection(port, "127.0.0.1").on("error", () => {});
  onCleanUp(() => void socket.destroy());
  await once(socket.resume(), "connect");
  socket.write(text);
  return socket;
}
