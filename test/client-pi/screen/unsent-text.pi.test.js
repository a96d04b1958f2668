// The user is told of a choice or a text that will not reach the model.

import { describe, expect, test } from "vitest";
import { PAUSE } from "../../support/hands.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { call, DATABASE, PORT } from "../calls.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("the hint says so when Enter would replace the selected option", async () => {
    const pi = await startPi(line);
    await pi.ask(call(PORT, DATABASE));
    pi.press("down", "space");
    expect(await pi.waitFor("◉ 443")).toContain("Enter next");
    pi.press("down");
    expect(await pi.waitFor("▸ ○ 3000")).toContain("Enter choose this instead");
  });

  test("a note on an option that is not chosen is marked on its row and in Review", async () => {
    const pi = await startPi(line);
    await pi.ask(call(PORT, DATABASE));
    pi.press("down");
    pi.type(`n${PAUSE}needs a certificate\r`);
    pi.press("down", "space");
    await pi.waitFor("Note not sent unless selected");
    pi.press("enter", "enter");
    expect(await pi.waitFor("[✓ Review]")).toContain("Not sent: your note on 443");
  });

  test("with no Review, submitting past a draft warns once", async () => {
    const pi = await startPi(line);
    await pi.ask(call(PORT));
    pi.press("up", "up", "space");
    pi.paste("one\n\ntwo\n\nthree");
    pi.press("esc");
    await pi.waitFor("Draft not sent");
    pi.press("up", "enter");
    await pi.waitFor("Not sent: a draft of your typed text. Enter again");
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Port", answer: "8080" }]);
  });
});
