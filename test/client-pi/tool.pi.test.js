// What the model is offered, and under which name.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { askUser, callTool } from "../support/model.js";
import { DEFAULT_LINES, LINES, NEW, startPi } from "../support/pi.js";
import { ROOT } from "../support/scratch.js";
import { call, DROP } from "./calls.js";
import { fixture } from "./fixture.js";

const RPIV = join(ROOT, "node_modules/@juicesharp/rpiv-ask-user-question");
const WIDE = { cols: 300 };

function firstRequest(pi) {
  pi.send("Hello.");
  return pi.model.nextRequest();
}

const keywordsIn = (schema) => [
  ...Object.keys(schema),
  ...[...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])].flatMap(keywordsIn),
];

// The guidance joins the prompt in another way on each line.
describe.each(LINES)("on $name pi", (line) => {
  test("the tool and its guidance add at most 1,500 characters, in keywords that every provider takes", async () => {
    // Naming the tools also shows that `--tools` finds one that is registered late.
    const [bare, ours] = await Promise.all(
      [{ ours: false, args: ["--tools", "read"] }, { args: ["--tools", "read,ask_user"] }].map(async (options) =>
        firstRequest(await startPi(line, options)),
      ),
    );
    const sizeOf = ({ body, system }) => JSON.stringify(body.tools).length + system.length;
    expect(sizeOf(ours) - sizeOf(bare)).toBeLessThanOrEqual(1500);
    expect(ours.system).toContain("call ask_user");
    const { parameters } = ours.body.tools.find((tool) => tool.function.name === "ask_user").function;
    expect(new Set(keywordsIn(parameters))).toEqual(
      new Set(["type", "properties", "required", "items", "description", "enum"]),
    );
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("when another extension has the name, pi starts, one warning names it and toolName, and its tool is used", async () => {
    const pi = await startPi(line, { ...WIDE, extensions: [fixture("same-tool-name")], script: [askUser(call(DROP))] });
    await pi.waitFor(/same-tool-name\.ts already provides ask_user.*"toolName"/);
    expect((await firstRequest(pi)).system).not.toContain("call ask_user");
    expect(await pi.result()).toEqual({ rival: true });
    expect(pi.screen().match(/already provides/g)).toHaveLength(1);
  });

  test("settings rename the tool, rebind the collapse key, drop bell, time-outs and guidance, and name a fault", async () => {
    const settings = { toolName: "ask", collapseKey: "Ctrl+Q", bell: "false", timeouts: false, guidance: 0, pannel: 1 };
    const pi = await startPi(line, {
      ...WIDE,
      askUser: `\ufeff${JSON.stringify(settings, null, 2).replaceAll("\n", "\r\n")}`,
      extensions: [fixture("same-tool-name")],
      script: [callTool("ask", { ...call(DROP), timeoutSeconds: 0.1 })],
    });
    await pi.waitFor('ask-user.json: "pannel" is not a setting');
    expect((await firstRequest(pi)).system).not.toContain("To offer choices");
    expect(await pi.waitForPanel()).not.toMatch(/0:0\d/);
    pi.press("ctrl+q");
    await pi.waitFor("Ctrl+Q to answer");
    pi.press("ctrl+q");
    await pi.waitForPanel();
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "Yes" }]);
    expect(pi.bells).toBe(0);
    expect(pi.screen().match(/Warning/g)).toHaveLength(1);
  });
});

describe("on new pi", () => {
  test("beside rpiv-ask-user-question both tools are offered, until toolName asks for its name", async () => {
    const both = await startPi(NEW, { extensions: [RPIV] });
    expect((await firstRequest(both)).tools).toEqual(expect.arrayContaining(["ask_user", "ask_user_question"]));
    expect(both.screen()).not.toContain("already provides");

    const pi = await startPi(NEW, { ...WIDE, extensions: [RPIV], askUser: { toolName: "ask_user_question" } });
    await pi.waitFor(/rpiv-ask-user-question.* already provides ask_user_question.*"toolName"/);
    expect((await firstRequest(pi)).tools.filter((name) => name.startsWith("ask"))).toEqual(["ask_user_question"]);
  });

  test("a list of tools that leaves it out also leaves out the guidance", async () => {
    const pi = await startPi(NEW, { args: ["--tools", "read"] });
    expect(JSON.stringify((await firstRequest(pi)).body)).not.toContain("ask_user");
  });
});
