import { describe, expect, test } from "vitest";
import { buttonsOf, pressIn } from "../../../cli/telegram/screen/buttons.ts";
import { layOut, withFooter } from "../../../cli/telegram/screen/layout.ts";
import { listOf } from "../../../cli/telegram/screen/list.ts";
import { messagesOf } from "../../../cli/telegram/screen/styled-text.ts";

const inCode = ({ text, entities }) =>
  entities.filter(({ type }) => type === "code").map(({ offset, length }) => text.slice(offset, offset + length));
const options = (count, more) =>
  Array.from({ length: count }, (_, at) => ({ label: `${at + 1}. Host ${at + 1}`, number: at + 1, ...more }));
const withoutSpace = (text) => text.replace(/\s/g, "");

describe("a model's text", () => {
  test("has in code whatever Telegram would make tappable, except a whole link to the web", () => {
    const guarded = ["/list", "@someone", "setup.py", "tg://settings", "https://t.me/bot?start=1", "10.0.0.1"];
    const disguised = ["https://bank.example@evil.example/", "https://example.com/cu…"];
    const plain = "*bold* <b> and/or e.g. 1.5 https://example.com/a.html";
    const text = [...guarded, ...disguised, plain].join(" ");
    const [message] = messagesOf([{ text }]);
    expect([message.text, inCode(message)]).toEqual([text, [...guarded, ...disguised]]);
  });

  test.each([
    ["emoji with no space", `a${"😀".repeat(5000)}`],
    ["hundreds of commands", "/go ".repeat(400)],
    ["lines", "one line of words\n".repeat(500)],
  ])("is split within Telegram's bounds, with room for a footer and nothing lost: %s", (_, text) => {
    const messages = messagesOf([{ text, style: "blockquote" }]);
    expect(withoutSpace(messages.map((message) => message.text).join(""))).toBe(withoutSpace(text));
    expect(messages.flatMap(inCode).length).toBe(text.split("/go").length - 1);
    for (const message of messages.map((each) => withFooter(each, "/go ".repeat(500)))) {
      expect(message.text.isWellFormed()).toBe(true);
      expect(message.text.length).toBeLessThanOrEqual(4096);
      expect(message.entities.length).toBeLessThanOrEqual(100);
    }
  });
});

describe("a dialog", () => {
  test("has a label that is too long for its button whole in the text", () => {
    const label = `1. ${"A long label, ".repeat(20)}and its end`;
    const dialog = { title: "Which?", items: [{ label, number: 1 }, ...options(2).slice(1)] };
    expect(layOut(dialog, {}).last.text).toBe(`Which?\n\n${label}\n2. Host 2`);
    expect(buttonsOf("id", dialog)[0][0].text).toMatch(/^1\. A long.{40,60}…$/);
  });

  test("describes an option that a model has named Submit", () => {
    const items = [{ label: "Submit", number: 1, description: "Files the tax return." }];
    expect(layOut({ title: "Which?", items }, {}).last.text).toContain("Files the tax return.");
  });

  test("keeps an option with its description and preview where it is split", () => {
    const items = options(3, { description: "d".repeat(900), preview: "p".repeat(600) });
    const { leading, last } = layOut({ title: "Which?", items }, {});
    expect([...leading, last].map(({ text }) => text.slice(0, 9))).toEqual(["Which?\n\n1", "3. Host 3", "Which?"]);
  });

  test("of 2,000 options reaches each by pages, and has its other items on every page", () => {
    const dialog = { title: "Which?", step: "0123456789ab", items: [...options(2000), { label: "Decline" }] };
    const reached = new Set();
    for (let index = 0; index !== undefined; ) {
      const buttons = buttonsOf("an id ".repeat(50), dialog, index).flat();
      expect(buttons.length).toBeLessThan(25);
      expect(Math.max(...buttons.map(({ data }) => Buffer.byteLength(data)))).toBeLessThanOrEqual(64);
      expect(buttons.at(-1).text).toBe("Decline");
      for (const press of buttons.map(({ data }) => pressIn(data)))
        if (press.action === "pick") reached.add(press.index);
      const next = buttons.find(({ text }) => text.endsWith("›"));
      index = next && pressIn(next.data).index;
    }
    expect(reached.size).toBe(2001);
  });
});

test("a long list is several messages, with a button for each row that can be opened", () => {
  const row = { asker: "pi", question: "q".repeat(200), askedAt: 0, questions: 1, answered: 0 };
  const rows = Array.from({ length: 25 }, (_, at) => ({ ...row, id: `${at}`, withheld: at === 0 ? "No." : undefined }));
  expect(listOf(rows, 0).map(({ buttons }) => buttons.length)).toEqual([9, 10, 5]);
});
