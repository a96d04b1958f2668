import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import { onCleanUp } from "../../support/cleanup.js";
import { Arrivals } from "../../support/until.js";
import { MODEL_APIS } from "./model-apis.js";

/** Our tool, under whatever name an agent gives the tools of the server `ask-user`. */
export const OUR_TOOL = /ask[-_]user[_.]+\w/;

const fullName = ({ namespace, name }) => (namespace ? `${namespace}.${name}` : name);

/** A model for all four agents. It makes the queued calls, and otherwise says "Done.". */
class AgentModel {
  #messages = [];
  #count = 0;
  #requests = new Arrivals(() => `a request with tools. The model has had ${this.requests.length}.`);
  #results = new Arrivals(() => `a tool result. The tools on offer: ${this.requests.at(-1)?.tools}`);

  /** Those that offer tools, as `{body, tools}`. A request for a title has none. */
  get requests() {
    return this.#requests.all;
  }

  /** `{id, text, isError}`, each once. */
  get results() {
    return this.#results.all;
  }

  /** Queues a message that calls a tool once for each of `calls`. It waits for a request that offers the tool. */
  call(tool, ...calls) {
    this.#messages.push({ tool, calls });
  }

  /** The same, in a message that begins with this text. */
  callAfter(text, tool, ...calls) {
    this.#messages.push({ text, tool, calls });
  }

  /** Queues a message that ends the turn. It waits for a request that offers tools. */
  say(text) {
    this.#messages.push({ text });
  }

  nextRequest(matches) {
    return this.#requests.next(matches);
  }

  async nextResultText(timeout = 90_000) {
    return (await this.#results.next(undefined, timeout)).text;
  }

  /** The JSON in it. Some agents put words of their own around a result. */
  async nextResult() {
    const text = await this.nextResultText();
    const json = text.match(/\{.*\}/s)?.[0];
    if (!json) throw new Error(`The tool's result is not JSON: ${text}`);
    return JSON.parse(json);
  }

  reply(api, body) {
    const offered = api.tools(body);
    if (offered.length > 0) this.#requests.add({ body, tools: offered.map(fullName) });
    for (const result of api.results(body)) {
      if (!this.results.some(({ id }) => id === result.id)) this.#results.add(result);
    }
    const id = `reply_${++this.#count}`;
    const [next] = this.#messages;
    if (next && !next.tool && offered.length > 0) return api.stream({ id, text: this.#messages.shift().text });
    const tool = next?.tool && offered.find((each) => fullName(each)?.match(next.tool));
    if (!tool) return api.stream({ id, text: "Done." });
    this.#messages.shift();
    const { name, namespace } = tool;
    return api.stream({
      id,
      text: next.text,
      calls: next.calls.map((args) => ({ id: `call_${++this.#count}`, name, namespace, args })),
    });
  }
}

export async function startAgentModel() {
  const model = new AgentModel();
  const server = createServer(async (incoming, response) => {
    // An agent that is killed breaks its request off.
    const body = await readBody(incoming).catch(() => undefined);
    const api = MODEL_APIS.find(({ path }) => path.test(incoming.url));
    if (!api || !body) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": "text/event-stream" }).end(model.reply(api, JSON.parse(body)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.origin = `http://127.0.0.1:${server.address().port}`;
  onCleanUp(() => {
    server.close();
    server.closeAllConnections();
  });
  return model;
}
