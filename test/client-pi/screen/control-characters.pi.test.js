import { describe, expect, test } from "vitest";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES } from "../../support/pi.js";
import { call } from "../calls.js";
import { startWithOtherExtension } from "../other-extension.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("A label with `ESC ] 0 ; x BEL` or `ESC [ 2 J`, or any other text: title and screen are untouched", async () => {
    const tainted = (word) => `${word}\x1b]0;OWNED\x07\x1b[2J\x1b[?7777h\x9b7777m\u202e\x07!`;
    const option = { label: tainted("label"), description: tainted("about"), preview: tainted("preview") };
    const question = {
      question: tainted("question"),
      tab: tainted("tab"),
      context: tainted("context"),
      reason: tainted("reason"),
      options: [{ ...option, recommended: true, action: { type: "mode-switch", mode: tainted("mode") } }],
    };
    const pi = await startWithOtherExtension(line, { rows: 50 });
    pi.model.when(({ tools }) => tools.length === 0, tainted("explanation"));
    pi.model.script(askUser(call({ ...question, options: [option, option] })));
    const screen = await pi.ask(call(question));
    for (const word of ["question", "tab", "context", "reason", "label", "about", "preview", "mode"])
      expect(screen).toContain(`${word}!`);
    pi.type("?\r");
    await pi.waitFor("explanation!");
    pi.press("ctrl+\\");
    await pi.waitFor("? question! ·");
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.press("n", "pause");
    pi.paste(tainted("note"));
    await pi.waitFor(/note␦/);
    pi.press("enter", "enter");
    await pi.model.nextResultText();
    expect((await pi.result()).answers[0]).toMatchObject({ notes: { [option.label]: tainted("note") } });
    await pi.waitFor("✓ tab!: 1. label!  ✎ note!");
    pi.press("ctrl+o");
    await pi.waitFor("★ reason!");
    pi.press("ctrl+o");
    await pi.waitForGone("★ reason!");
    pi.send("/ask-user history");
    await pi.waitFor("[user] ✓ tab!");
    pi.press("enter");
    await pi.waitFor("★ reason!");

    for (const sequence of ["\x1b]0;OWNED", "\x1b[?7777h", "\x9b", "\u202e"]) expect(pi.output).not.toContain(sequence);
    expect(new Set(pi.titles)).toEqual(new Set(["π - project", "? π - project"]));
    expect(pi.bells).toBe(1);
    expect(pi.heard("herdr:blocked")[0].label).toBe("question!");
  });
});
