// What is typed or pasted in the panel reaches the model as it was meant, or the user is told that it will not.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cleanUp } from "../support/cleanup.js";
import { askUser } from "../support/model.js";
import { LINES, NEW, startPi } from "../support/pi.js";
import { READING_MS, typeSlowly } from "../support/typist.js";
import { call, DATABASE, NAME } from "./calls.js";
import { fixture } from "./neighbour.js";

const PORT = { tab: "Port", question: "Which port?", options: ["80", "443", "3000", "8080"] };
const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}`);

describe.each(LINES)("on $name pi", (line) => {
  // One pi serves them all, so each test ends its turn.
  let pi;
  beforeAll(async () => {
    pi = await startPi(line);
  });
  afterAll(cleanUp);
  const firstAnswer = async () => (await pi.result()).answers[0];

  test.each(["4444", "make it 7070", "端口七千"])("%s, typed on the empty row, is the answer", async (text) => {
    await pi.ask(call(PORT));
    pi.press("up", "up");
    expect(await pi.waitFor("▸ ○ 5. Type something.")).toContain("Type your answer");
    await typeSlowly(pi, `${text}\r`, 40);
    expect(await firstAnswer()).toEqual({ tab: "Port", custom: text });
  });

  test("five lines that are pasted without brackets are five lines of text", async () => {
    await pi.ask(call(NAME, DATABASE));
    // What `tmux paste-buffer` sends.
    pi.type(`${lines(5).join("\r")}\r`);
    expect(await pi.waitFor("line 5")).toContain("[□ Name]");
    await typeSlowly(pi, "\r\r\r", 250);
    expect(await firstAnswer()).toEqual({ tab: "Name", custom: lines(5).join("\n") });
  });

  test("Enter after a backslash breaks the line", async () => {
    await pi.ask(call(NAME));
    await typeSlowly(pi, "one\\\rtwo\r", 40);
    expect((await firstAnswer()).custom).toBe("one\ntwo");
  });

  test.each(["paste", "type"])("text that looks like a paste's marker stays that text: %s", async (how) => {
    const literal = "pi showed [paste #1 +12 lines] here";
    await pi.ask(call(NAME));
    pi.paste(lines(12).join("\n"));
    pi[how](literal);
    await pi.waitFor("here");
    pi.press("enter");
    expect((await firstAnswer()).custom).toBe(lines(12).join("\n") + literal);
  });

  test("a direction mark survives leaving the editor and opening it again", async () => {
    await pi.ask(call(NAME));
    pi.paste("abc\u200fאבג");
    pi.press("esc", "space", "!", "enter");
    expect((await firstAnswer()).custom).toBe("abc\u200fאבג!");
  });
});

describe("on new pi", () => {
  test("the hint says so when Enter would replace the selected option", async () => {
    const pi = await startPi(NEW);
    await pi.ask(call(PORT, DATABASE));
    pi.press("down", "space");
    expect(await pi.waitFor("◉ 2. 443")).toContain("Enter next");
    pi.press("down");
    expect(await pi.waitFor("▸ ○ 3. 3000")).toContain("Enter choose 3 instead");
  });

  test("a note on an option that is not chosen is marked on its row and in Review", async () => {
    const pi = await startPi(NEW);
    await pi.ask(call(PORT, DATABASE));
    pi.type("2nneeds a certificate\r3 ");
    await pi.waitFor("Note not sent unless selected");
    pi.press("enter", "enter");
    expect(await pi.waitFor("[✓ Review]")).toContain("Not sent: your note on 443");
  });

  test("with no Review, submitting past a draft warns once", async () => {
    const pi = await startPi(NEW);
    await pi.ask(call(PORT));
    pi.type("5 ");
    pi.paste("one\n\ntwo\n\nthree");
    pi.press("esc");
    await pi.waitFor("Draft not sent");
    pi.press("up", "enter");
    await pi.waitFor("Not sent: a draft of your typed text. Enter again");
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Port", answer: "8080" }]);
  });

  test("a burst of keys after a paste of 900 KB costs no sidecar, and all of it arrives", async () => {
    const pi = await startPi(NEW);
    await pi.ask(call(NAME));
    const sidecar = await pi.sidecarPid();
    const [pasted, typed] = ["0123456789".repeat(90_000), `${"word ".repeat(79)}END`];
    pi.paste(pasted);
    await pi.waitFor("[paste #1");
    pi.type(typed);
    await pi.waitFor("END");
    await sleep(300);
    pi.press("enter");
    expect((await pi.result()).answers[0].custom === pasted + typed).toBe(true);
    expect(await pi.sidecarPid()).toBe(sidecar);
  });

  test("/ask-user reopen passes over a call that auto mode refused", async () => {
    const pi = await startPi(NEW);
    await pi.ask(call(DATABASE));
    pi.press("enter");
    await pi.result();
    pi.send("/ask-user auto on");
    await pi.waitFor("Ask: auto");
    pi.model.script(askUser(call(PORT)));
    pi.send("Ask again.");
    expect(await pi.model.nextResultText()).toContain("refused");
    await pi.waitForIdle();
    pi.send("/ask-user reopen");
    expect(await pi.waitForPanel()).toContain("▸ ◉ 2. Postgres");
  });

  test("a draw that throws while drawing ahead moves the question to pi's dialogs", async () => {
    const pi = await startPi(NEW, { extensions: [fixture("broken-theme")], askUser: { notePrompts: false } });
    // The first preview fills the pane, so the reason is drawn only ahead of the cursor, for the second option.
    const options = [
      { label: "Long", recommended: true, preview: lines(80).join("\n\n") },
      { label: "Short", recommended: true },
    ];
    pi.model.script(askUser(call({ tab: "Pick", question: "Which?", multiSelect: true, options, reason: "THROWS" })));
    pi.send("Ask me.");
    await pi.waitFor("enter submit");
    await sleep(READING_MS);
    pi.type("2\r");
    expect((await pi.result()).answers).toEqual([{ tab: "Pick", answers: ["Short"] }]);
  });
});
