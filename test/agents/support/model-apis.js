// The four APIs that the agents speak to a model. Each reads a request, and streams a text, some tool calls, or both.

const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const unnamed = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const textOf = (content) => (Array.isArray(content) ? content.map(({ text }) => text ?? "").join("\n") : content);

const anthropic = {
  path: /^\/v1\/messages(\?|$)/,
  tools: (body) => body.tools ?? [],
  results: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map((block) => ({ id: block.tool_use_id, text: textOf(block.content), isError: block.is_error })),
  stream({ text, calls, id }) {
    const said = [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ];
    const called = (calls ?? []).map(({ id, name, args }) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
    ]);
    const blocks = text ? [said, ...called] : called;
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id, type: "message", role: "assistant", model: "scripted", content: [], usage };
    return named([
      { type: "message_start", message },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

const responses = {
  path: /^\/v1\/responses$/,
  tools: (body) =>
    (body.tools ?? []).flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool),
  results: (body) =>
    body.input
      .filter(({ type }) => type === "function_call_output")
      .map((item) => ({ id: item.call_id, text: textOf(item.output) })),
  stream({ text, calls, id }) {
    const called = (calls ?? []).map(({ id, name, namespace, args }) => ({
      type: "function_call",
      call_id: id,
      namespace,
      name,
      arguments: JSON.stringify(args),
    }));
    const said = { type: "message", role: "assistant", id, content: [{ type: "output_text", text }] };
    const items = text ? [said, ...called] : called;
    return named([
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id } },
    ]);
  },
};

const gemini = {
  path: /:streamGenerateContent/,
  tools: (body) => (body.tools ?? []).flatMap(({ functionDeclarations = [] }) => functionDeclarations),
  results: (body) =>
    body.contents
      .flatMap(({ parts }) => parts)
      .filter(({ functionResponse }) => functionResponse)
      .map(({ functionResponse: { id, response } }) => ({
        id,
        text: response.output ?? response.error,
        isError: "error" in response,
      })),
  stream({ text, calls }) {
    const called = (calls ?? []).map(({ id, name, args }) => ({ functionCall: { id, name, args } }));
    const parts = text ? [{ text }, ...called] : called;
    return unnamed([{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }]);
  },
};

const chatCompletions = {
  path: /^\/v1\/chat\/completions$/,
  tools: (body) => (body.tools ?? []).map((tool) => tool.function),
  results: (body) =>
    body.messages
      .filter(({ role }) => role === "tool")
      .map((message) => ({ id: message.tool_call_id, text: textOf(message.content) })),
  stream({ text, calls, id }) {
    const tool_calls = calls?.map(({ id, name, args }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    const choices = [
      { delta: { role: "assistant", content: text, tool_calls } },
      { delta: {}, finish_reason: calls ? "tool_calls" : "stop" },
    ];
    const events = choices.map((choice) => ({ id, model: "scripted", choices: [{ index: 0, ...choice }] }));
    return `${unnamed(events)}data: [DONE]\n\n`;
  },
};

export const MODEL_APIS = [anthropic, responses, gemini, chatCompletions];
