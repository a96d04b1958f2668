import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { TOOL } from "../../../protocol/call/tool.ts";
import { ATTENDED_MS } from "../../support/waits.js";
import { EXTRAS, LAYOUT, NAME } from "./calls.js";
import { NEW, OLD, shareMcp, startMcp } from "./client.js";

describe.each([OLD, NEW])("a client of MCP $era", (sdk) => {
  const mcp = shareMcp(sdk, { asInstalled: true });

  test("finds the tool, and answers three questions in one form that chooses nothing by default", async () => {
    const { client, forms, ask } = mcp;
    expect((await client.listTools()).tools).toMatchObject([TOOL]);
    const asked = ask({ questions: [LAYOUT, EXTRAS, NAME] });
    const form = await forms.next();
    const { properties } = form.requestedSchema;
    expect(Object.keys(properties)).toEqual(["q1", "q1_text", "q2", "q2_text", "q3", "message", "chat"]);
    expect(properties.q1).toEqual({
      type: "string",
      title: "layout",
      description: "Where should the filters go?\n\n★ Recommended: The list is long\n\n1. Sidebar ★: Always in view",
      enum: ["1. Sidebar ★", "2. Top bar", "Type something."],
    });
    expect(Object.entries(properties).filter(([, property]) => "default" in property)).toMatchObject([
      ["chat", { default: false }],
    ]);
    form.accept({ q1: "2. Top bar", q1_text: "", q2: ["1. Dark mode"], q2_text: "PDF", q3: "atlas", message: "small" });
    expect(await asked).toEqual({
      cancelled: false,
      answers: [
        { tab: "layout", answer: "Top bar" },
        { tab: "extras", answers: ["Dark mode"], custom: "PDF" },
        { tab: "name", custom: "atlas" },
      ],
      message: "small",
    });
  });

  test("is asked again for a required answer, and a decline then keeps the others", async () => {
    const { forms, ask } = mcp;
    const asked = ask({ questions: [LAYOUT, { ...NAME, allowSkip: false }] });
    (await forms.next()).accept({ q1: "1. Sidebar ★" });
    const again = await forms.next();
    expect(again.message).toContain("Required before submitting: name");
    await sleep(ATTENDED_MS);
    again.reply({ action: "decline" });
    const answers = [{ tab: "layout", answer: "Sidebar" }];
    expect(await asked).toEqual({ cancelled: true, answers, guidance: expect.stringContaining("not consent") });
  });

  test("is told the size of a reply that is past the frame limit, after one form", async () => {
    const { client, ask } = await startMcp(sdk);
    let shown = 0;
    sdk.onForm(client, () => ({ action: "accept", content: { q1: ++shown === 1 ? "x".repeat(5e6) : "atlas" } }));
    const { error } = await ask({ questions: [NAME] });
    expect(error).toMatch(/not a decline.*50000\d\d bytes.*limit of 4194304/);
    expect(shown).toBe(1);
    expect((await ask({ questions: [NAME] })).answers).toEqual([{ tab: "name", custom: "atlas" }]);
  });

  test("leaves a trace that holds nothing from the form's fields", async () => {
    const { forms, ask, scratch } = await startMcp(sdk, { env: { ASK_SIDECAR_LOG: "trace.log" } });
    const asked = ask({ questions: [LAYOUT, EXTRAS, NAME] });
    const typed = Object.fromEntries(["q1_text", "q2_text", "q3", "message"].map((name) => [name, "MARKER"]));
    (await forms.next()).accept({ q1: "2. Top bar", ...typed });
    expect(JSON.stringify(await asked).match(/MARKER/g)).toHaveLength(4);
    const failed = ask({ questions: [LAYOUT] });
    (await forms.next()).accept({ q1: "MARKER" });
    expect(await failed).toHaveProperty("error");
    const trace = readFileSync(join(scratch.cwd, "trace.log"), "utf8");
    expect(trace).toMatch(/"who":"ask-sidecar mcp","event":"form reply","action":"submit"/);
    expect(trace).toMatch(/"who":"sidecar".*"ending":"submitted"/);
    expect(trace).not.toContain("MARKER");
  });

  test("gets its own answer to each of two calls at once", async () => {
    const { forms, ask } = mcp;
    const asked = ["One?", "Two?"].map((question) => ask({ question }));
    for (const _ of asked) {
      const form = await forms.next();
      form.accept({ q1: form.requestedSchema.properties.q1.description });
    }
    expect((await Promise.all(asked)).map(({ answers }) => answers[0].custom)).toEqual(["One?", "Two?"]);
  });

  test("gets a tool error for a refused call and for an answer that was not offered", async () => {
    const { forms, ask } = mcp;
    expect((await ask({ questions: [{ options: ["Other"] }] })).error).toMatch(/has no text.*"Other" is built in/s);
    const asked = ask({ questions: JSON.stringify([LAYOUT]) });
    (await forms.next()).accept({ q1: "Footer" });
    expect((await asked).error).toMatch(/not a decline.*"q1" with a value that the form does not offer/);
  });
});

test("a client's failure is a tool error, not a decline", async () => {
  const { forms, ask } = await startMcp(OLD);
  const asked = ask({ questions: [NAME] });
  (await forms.next()).fail(new Error("no window"));
  expect((await asked).error).toMatch(/not a decline.*no window/);
});
