import { describe, expect, it } from "vitest";
import { plainLine, plainText } from "../../../protocol/rich-text/plain-text.ts";
import { AS_WRITTEN } from "./as-written.js";

describe("plainText", () => {
  it.each(AS_WRITTEN)("keeps %j as written", (text) => {
    expect(plainText(text)).toBe(text);
  });

  it.each([
    ["Ship **this** `flag`?", "Ship this `flag`?"],
    ["the **`orders`** table", "the `orders` table"],
    ["**Risk:** high (**7 keys**), **a**/**b**.", "Risk: high (7 keys), a/b."],
    ["**kwargs is **not** read", "**kwargs is not read"],
    ["**use `a ** b` here**", "use `a ** b` here"],
    ["これは**重要**です。**注意：**Postgres と Redis**缓存**", "これは重要です。注意：Postgres と Redis缓存"],
    ["`**a**` and `` a`b ``", "`**a**` and `` a`b ``"],
    ["See [the **notes**](https://x.org/a_(b)).", "See the notes (https://x.org/a_(b))."],
    ["[https://x.org](https://x.org)", "https://x.org"],
    ["# **Plan**\n*   **one**\n\n    more **of** it", "# Plan\n*   one\n\n    more of it"],
    ["One **a**.  Two.\nThree **b**.  Four.", "One a.  Two.\nThree b.  Four."],
    ["A **box**:\n┌───────┐\n│ **a** │", "A box:\n┌───────┐\n│ **a** │"],
    ["Run:\n```sh\necho **a**\n\n```\n**b**", "Run:\necho **a**\n\nb"],
    ["````md\n```js\na\n```\n````", "```js\na\n```"],
    ["~~~py\n**a**", "**a**"],
    ["```ts src/a.ts\na\n```", "ts src/a.ts\na"],
    ["|名前|n|\n|-|-:|\n|**a**|100|\n|`a|b`|1|2|", "名前  |   n\n------|----\na     | 100\n`a|b` | 1|2"],
  ])("reads %j", (text, plain) => {
    expect(plainText(text)).toBe(plain);
  });
});

it.each([
  ["Ship **this**\n\n- `now`", 40, "Ship this - `now`"],
  ["Ship **this** today", 10, "Ship this…"],
  ["```js\nif (a) {\n  b();\n}\n```", undefined, "if (a) { b(); }"],
  [`a${"\n".repeat(100)}b`, 10, "a…"],
])("plainLine puts %j on one line", (text, length, line) => {
  expect(plainLine(text, length)).toBe(line);
});
