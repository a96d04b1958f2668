// The forms of the clients that we know. test/agents/forms.test.js has them on the real screens.

import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { ATTENDED_MS } from "../../support/waits.js";
import { EXTRAS, LAYOUT, NAME } from "./calls.js";
import { NEW, OLD, shareMcp } from "./client.js";

const WORDS = Array.from({ length: 300 }, (_, at) => `w${at}`).join(" ");
const LONG = { ...LAYOUT, context: WORDS, options: [{ label: "Sidebar", preview: "a\nb" }, "Top bar"] };
const propertiesOf = (form) => Object.entries(form.requestedSchema.properties);
const nameOf = (form, title) => propertiesOf(form).find(([, property]) => property.title === title)[0];

describe.each([OLD, NEW])("Codex on MCP $era", (sdk) => {
  const mcp = shareMcp(sdk, { name: "codex-mcp-client" });

  test("gets names that sort in order, no array, and first choices that say nothing", async () => {
    const questions = [
      LONG,
      ...Array.from({ length: 19 }, (_, at) => ({
        ...(at % 2 ? LAYOUT : EXTRAS),
        tab: `t${at}`,
        question: `Number ${at}?`,
      })),
    ];
    const asked = mcp.ask({ description: WORDS, questions });
    const form = await mcp.forms.next();
    const properties = propertiesOf(form);
    const names = properties.map(([name]) => name);
    expect(names).toEqual(names.toSorted());
    expect(new Set(properties.map(([, { type }]) => type))).toEqual(new Set(["string"]));
    await sleep(ATTENDED_MS);
    form.accept(Object.fromEntries(properties.map(([name, { oneOf }]) => [name, oneOf?.[0].const ?? ""])));
    expect(await asked).toEqual({ cancelled: false, answers: questions.map(({ tab }) => ({ tab, skipped: true })) });
  });

  test("gets long text in pages, and the same name for a field that is asked for again", async () => {
    const asked = mcp.ask({ questions: [LONG, EXTRAS, { ...NAME, allowSkip: false }] });
    const form = await mcp.forms.next();
    const pages = propertiesOf(form).filter(([, { title }]) => title.startsWith("layout (page"));
    const text = pages.map(([, { description }]) => description).join("\n");
    expect(text.replace(/\s+/g, " ")).toContain(WORDS);
    expect(text).toContain("Preview of Sidebar:\na\nb");
    form.accept({ [nameOf(form, "layout")]: "2. Top bar", [nameOf(form, "extras")]: "2 1" });
    const again = await mcp.forms.next();
    again.accept({ [nameOf(again, "name (required)")]: "atlas", [nameOf(again, "Chat about this")]: "Yes" });
    expect(await asked).toMatchObject({
      chatRedirect: true,
      answers: [{ answer: "Top bar" }, { answers: ["Dark mode", "Search"] }, { custom: "atlas" }],
    });
  });

  test("takes a typed answer on any page of its question", async () => {
    const asked = mcp.ask({ questions: [{ ...EXTRAS, context: WORDS }] });
    const form = await mcp.forms.next();
    const [[firstPage]] = propertiesOf(form).filter(([, { title }]) => title.startsWith("extras (page 1 of"));
    form.accept({ [firstPage]: "1", [nameOf(form, "extras")]: "2" });
    expect((await asked).answers).toEqual([{ tab: "extras", answers: ["Dark mode", "Search"] }]);
  });
});

describe("Claude Code", () => {
  const mcp = shareMcp(NEW, { name: "claude-code" });

  test("gets no line break, and a list to read for just the question that it would cut", async () => {
    const asked = mcp.ask({ questions: [LONG, EXTRAS] });
    const form = await mcp.forms.next();
    const { properties } = form.requestedSchema;
    expect(Object.keys(properties)).toEqual(["q1", "q1_text", "q1_details", "q2", "q2_text", "message", "chat"]);
    expect(JSON.stringify(properties)).not.toContain("\\n");
    const rows = properties.q1_details.oneOf.map(({ title }) => title);
    expect(Math.max(...rows.map((row) => row.length))).toBeLessThanOrEqual(48);
    expect(rows.join(" ")).toContain(WORDS);
    form.accept({ q1_details: "1", q2: ["2. Search"] });
    expect((await asked).answers).toEqual([
      { tab: "layout", skipped: true },
      { tab: "extras", answers: ["Search"] },
    ]);
  });
});
