import { describe, expect, test } from "vitest";
import { closingQuestionIn } from "../../../protocol/waits/closing-question.ts";

const FENCE = "```";

describe("a closing message asks", () => {
  test.each([
    ["at its end", "The parser is fixed. Shall I tag a release?", "Shall I tag a release?"],
    ["before a remark", "Keep the old flag? It costs six lines.", "Keep the old flag?"],
    ["in bold", "The cache is warm.\n\n**Restart the workers now?** 🚀", "Restart the workers now?"],
    ["in italics", "The cache is warm.\n\n_Restart the workers now?_", "_Restart the workers now?_"],
    ["in brackets", "I kept both. (Is one enough?)", "(Is one enough?)"],
    ["in a heading", "Both work.\n\n## Redis or a file?\n\nA file is simpler.", "Redis or a file?"],
    ["with Windows line ends", "Both work.\r\n\r\nRedis or a file?\r\n", "Redis or a file?"],
    ["after a leading space", " Redis or a file?", "Redis or a file?"],
    ["about code", "Done. Rename `a.b? C` to `d`?", "Rename `a.b? C` to `d`?"],
    ["about a quotation", 'Done. Is "Save. Quit" the right label?', 'Is "Save. Quit" the right label?'],
    ["about an address", "Is it https://example.com/?a=1?", "Is it https://example.com/?a=1?"],
    ["about a link", "Merge [the fix](https://example.com/7)?", "Merge the fix?"],
    ["with an abbreviation", "Cap it, e.g. at ten?", "Cap it, e.g. at ten?"],
    [
      "before code",
      `Run this migration?\n\n${FENCE}sql\nDROP TABLE a;\n\nb\n\nc\n\nd\n${FENCE}`,
      "Run this migration?",
    ],
    ["before a table", "Which port?\n\n| Port | Free? |\n| --- | --- |\n| 80 | no |", "Which port?"],
    ["before its options", "Which store?\n\n1. Redis\n2. A file\n3. SQLite\n4. Neither?", "Which store?"],
    ["before lettered options", "Which store?\n\n**A)** Redis\n**B)** A file\n**C)** SQLite", "Which store?"],
    ["in a list", "Two things are open:\n\n- Is IPv6 needed?\n- Who owns the key?", "Is IPv6 needed?"],
    ["twice", "Is the key yours?\n\nI found it in the log.\n\nMay I revoke it?", "May I revoke it?"],
    ["in Chinese", "测试已通过。要现在发布吗？我可以先等等。", "要现在发布吗？"],
    ["in French", "Les tests passent. Je publie ? Sinon, j'attends.", "Je publie ?"],
    ["in Spanish", "Ya compila. ¿Borro la rama?", "¿Borro la rama?"],
    ["in Arabic", "هل أحذف الفرع؟", "هل أحذف الفرع؟"],
    ["with no mark", "The build fails here. Please paste the whole log.", "Please paste the whole log."],
    ["with a lead-in", "Should I:\n\n1. Pin the version\n2. Patch it", "Should I: Pin the version …"],
    ["besides a courtesy", "Delete the branch? Anything else?", "Delete the branch?"],
    ["for more than a courtesy", "Anything else to fix before I merge?", "Anything else to fix before I merge?"],
  ])("%s", (_, message, question) => {
    expect(closingQuestionIn(message)).toBe(question);
  });
});

describe("a closing message asks nothing with", () => {
  test.each([
    ["no text", " \n"],
    ["a report", "I fixed the parser, and all 40 tests pass."],
    ["a courtesy", "Done. Let me know if you need anything else."],
    ["a courtesy that has a mark", "Done. Is there anything else I can help with?"],
    ["an open offer", "Done. If you want, I can also add a test."],
    ["inline code", "The pattern is now `colou?r? X`"],
    ["a block of code", `It now reads:\n\n${FENCE}rust\nlet file = open(path)?\n${FENCE}`],
    ["an address", "It is served at https://example.com/find?Name=a"],
    ["an operator", "It returns ready ? value : null"],
    ["a quotation", 'The dialog now says "Saved. Quit now? Yes or no"'],
    ["curly quotes", "The dialog now says “Quit now? Your work is saved.”"],
    ["corner brackets", "文言を「終了しますか？」に変えました。"],
    ["a block quote", "You wrote:\n\n> Why is it slow?\n\nThe index was missing."],
    ["a table", "| File | Changed?\n| --- | ---\n| a.ts | maybe?"],
    ["a question that it answers", "Is the lock still needed? No, the queue orders the writes."],
    ["a question early in an explanation", "## Why is it slow?\n\nNo index.\n\nI added one.\n\nIt is fast.\n\nDone."],
  ])("%s", (_, message) => {
    expect(closingQuestionIn(message)).toBeUndefined();
  });
});

// In quadratic time, each of these would outlast the test's time-out.
test.each(["?", "? ", "？", ". A", " ", "\n", "- a?\n", "`", '"', "“", "「", "«", "*", "[", "|\n", "Anything else "])(
  "a megabyte of %j is read to its end",
  (piece) => {
    const message = `a${piece.repeat(2 ** 20 / piece.length)}a\n\nGo on?`;
    expect(closingQuestionIn(message)).toBe("Go on?");
  },
);
