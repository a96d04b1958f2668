// Installing us adds a tool and a sentence to pi's request, and changes nothing else in it.
import { join } from "node:path";
import { expect, test } from "vitest";
import { guidance } from "../../protocol/call/tool.ts";
import { LINES, NEW, OLD, startPi } from "../support/pi.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { fixture } from "./fixture.js";

const SENTENCE = guidance("ask_user");
const SUBAGENTS = join(ROOT, "node_modules/pi-subagents");

async function waitForMcpServer(pi) {
  pi.send("/mcp");
  await pi.waitFor(/tides.*1 tool/);
  pi.press("esc");
  await pi.waitForGone(/tides.*1 tool/);
}

/** The bodies of two turns' requests, with the scratch folder's name taken out. */
async function requestsOf(line, packages) {
  const scratch = makeScratch();
  const args = [join(ROOT, "test/client-pi/fixtures/mcp-server.mjs")];
  const tides = { command: SYSTEM_NODE, args, description: "Tide tables" };
  scratch.write("agent/mcp.json", { mcpServers: { tides } });
  scratch.write("agent/agents/helper.md", "---\nname: helper\ndescription: Helps\nadvertise: true\n---\nYou help.\n");
  const pi = await startPi(line, { scratch, ours: false, settings: { packages } });
  // Until pi has the server's tools, its prompt says that it is connecting.
  if (line === NEW) await waitForMcpServer(pi);
  const bodies = [];
  for (const message of ["Hello.", "And again."]) {
    pi.send(message);
    const { body } = await pi.model.nextRequest();
    bodies.push(JSON.parse(JSON.stringify(body).replaceAll(scratch.root, "SCRATCH")));
    await pi.waitFor((screen) => screen.split("Done.").length > bodies.length);
    await pi.waitForIdle();
  }
  return bodies;
}

function withoutOurs(body, addition) {
  const [system, ...messages] = body.messages;
  expect(system.content).toContain(addition);
  const tools = body.tools.filter((tool) => tool.function.name !== "ask_user");
  expect(tools).toHaveLength(body.tools.length - 1);
  return { ...body, tools, messages: [{ ...system, content: system.content.replace(addition, "") }, ...messages] };
}

test("on new pi, beside an MCP server and pi-subagents, in either order", async () => {
  const bare = await requestsOf(NEW, [SUBAGENTS]);
  expect(bare[0].messages[0].content).toContain("Tide tables");
  expect(bare[0].messages[0].content).toContain("helper");
  for (const packages of [
    [ROOT, SUBAGENTS],
    [SUBAGENTS, ROOT],
  ]) {
    const ours = await requestsOf(NEW, packages);
    expect(ours.map((body) => withoutOurs(body, `\n\n<ask_user>\n${SENTENCE}\n</ask_user>`))).toEqual(bare);
  }
});

test("on old pi, which has neither", async () => {
  const ours = await requestsOf(OLD, [ROOT]);
  expect(ours.map((body) => withoutOurs(body, `\n\n${SENTENCE}`))).toEqual(await requestsOf(OLD, []));
});

// New pi has sections in its prompt, which a replaced prompt must not use.
test.each(LINES)("on $name pi, the sentence joins a prompt that another extension has replaced", async (line) => {
  const pi = await startPi(line, { extensions: [fixture("forced-prompt")] });
  pi.send("Hello.");
  expect((await pi.model.nextRequest()).system).toBe(`You are a pirate.\n\n${SENTENCE}`);
});
