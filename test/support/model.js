import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onCleanUp } from "./cleanup.js";
import { Arrivals } from "./until.js";

/** A step that calls one tool. A string for `args` is sent as it is. */
export const callTool = (name, args, id) => ({ calls: [{ name, args, id }] });

/** A step that calls `ask_user` once for each call, all in one message. */
export const askUser = (...calls) => ({ calls: calls.map((args) => ({ name: "ask_user", args })) });

/** A promise with an `open()`, to hold a reply back: `{text: ["first half", gate, "second half"]}`. */
export function makeGate() {
  let open;
  const gate = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(gate, { open });
}

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? ""));

function describeRequest(body) {
  const { messages } = body;
  const textsOf = (...roles) => messages.filter(({ role }) => roles.includes(role)).map(textOf);
  const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    body,
    messages,
    system: textsOf("system", "developer").join("\n"),
    /** The latest user message. */
    prompt: textsOf("user").at(-1) ?? "",
    /** The names of the tools on offer. A side call has none. */
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    /** The results of the calls in the model's latest message. */
    toolResults: sinceReply.filter(({ role }) => role === "tool").map(textOf),
    /** Turns true if pi hangs up before the reply ends. */
    aborted: false,
  };
}

/**
 * A model that streams chat completions from a script. A step is one of:
 *
 * - a string: plain text
 * - `{text?, calls?, pauseMs?}`: `text` may be an array of chunks and of promises to wait for
 * - `{status, error?}`: an HTTP failure. pi retries a 429 or a 5xx, so 400 is the quick one
 * - `{text, cutOff: true}`: the connection breaks after the text
 * - a function of the request, which returns a step and may be async
 */
class Model {
  /** The step for a request that has no other. */
  fallback = "Done.";
  #steps = [];
  #rules = [];
  #callCount = 0;
  #requests = new Arrivals(() => `a request to the model. It has had ${this.requests.length}.`);
  #results = new Arrivals(
    () => `a tool result. The last message: ${JSON.stringify(this.requests.at(-1)?.messages.at(-1))}`,
  );

  get requests() {
    return this.#requests.all;
  }

  /** Queues one step for each coming request. */
  script(...steps) {
    this.#steps.push(...steps);
  }

  /** Answers every request that `matches` with `step`, ahead of the queue. Tells parent, child and side calls apart. */
  when(matches, step) {
    this.#rules.push({ matches, step });
  }

  /** The oldest request that matches and that no earlier `nextRequest` returned. */
  nextRequest(matches) {
    return this.#requests.next(matches);
  }

  /** The text of the next tool result to reach the model, in a request that matches. */
  async nextResultText(matches = () => true) {
    return (await this.#results.next(({ request }) => matches(request))).text;
  }

  /** The same, parsed. */
  async nextResult(matches) {
    const text = await this.nextResultText(matches);
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`The tool's result is not JSON: ${text}`);
    }
  }

  async serve(incoming, response) {
    const request = describeRequest(JSON.parse(await readBody(incoming)));
    response.on("close", () => {
      request.aborted = !response.writableEnded;
    });
    this.#requests.add(request);
    for (const text of request.toolResults) this.#results.add({ text, request });

    let step = this.#rules.find(({ matches }) => matches(request))?.step ?? this.#steps.shift() ?? this.fallback;
    while (typeof step === "function") step = await step(request);
    if (typeof step === "string") step = { text: step };
    if (!step.status) return this.#stream(step, response);
    response.writeHead(step.status, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { message: step.error ?? "The scripted model failed." } }));
  }

  async #stream({ text = [], calls = [], pauseMs, cutOff }, response) {
    const event = (delta, finish_reason = null) =>
      `data: ${JSON.stringify({ id: "reply", model: "scripted", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(event({ role: "assistant" }));
    for (const chunk of [text].flat()) {
      if (pauseMs) await sleep(pauseMs);
      if (typeof chunk === "string") response.write(event({ content: chunk }));
      else await chunk;
    }
    if (cutOff) return response.write("\n", () => response.destroy());
    for (const [index, { name, args, id = `call_${++this.#callCount}` }] of calls.entries()) {
      const call = { name, arguments: typeof args === "string" ? args : JSON.stringify(args) };
      // pi joins calls that open with the same id, so a repeated one opens without it.
      if (calls.slice(0, index).some((earlier) => earlier.id === id))
        response.write(event({ tool_calls: [{ index }] }));
      response.write(event({ tool_calls: [{ index, id, type: "function", function: call }] }));
    }
    response.end(`${event({}, calls.length > 0 ? "tool_calls" : "stop")}data: [DONE]\n\n`);
  }
}

export async function startModel(...steps) {
  const model = new Model();
  model.script(...steps);
  const server = createServer((incoming, response) => {
    // A pi that is killed mid-request breaks the body off. Any other error is the script's, and must fail the test.
    model.serve(incoming, response).catch((error) => {
      if (incoming.complete) throw error;
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.url = `http://127.0.0.1:${server.address().port}/v1`;
  onCleanUp(() => {
    server.close();
    server.closeAllConnections();
  });
  return model;
}
