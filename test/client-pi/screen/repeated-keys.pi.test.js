import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { askUser, makeGate } from "../../support/model.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { hold, typeSlowly } from "../../support/typist.js";
import { READING_MS } from "../../support/waits.js";
import { call, DATABASE, LAYOUT, NAME } from "../calls.js";
import { COLLAPSED } from "./arrival.js";
import { SCREENS } from "./unseen-keys.js";

const DOUBLE_PRESS_MS = 150;

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test.each(["enter", "esc", "ctrl+c"])("no second %s reaches pi after the first has closed the panel", async (key) => {
    const [arrival, reply] = [makeGate(), makeGate()];
    const script = [{ text: [arrival], ...askUser(call(DATABASE)) }, { text: [reply, "Carrying on."] }];
    const pi = await startPi(line, { script });
    pi.send("Go.");
    await pi.model.nextRequest();
    pi.type("half a sentence");
    await pi.waitFor("half a sentence");
    arrival.open();
    await pi.waitFor(COLLAPSED);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.press(key);
    await sleep(DOUBLE_PRESS_MS);
    pi.press(key);
    await sleep(READING_MS);
    reply.open();
    await pi.waitFor("Carrying on.");
    pi.type(", and its end\r");
    await pi.model.nextRequest(({ prompt }) => prompt === "half a sentence, and its end");
  });

  test("a held Enter counts once on every page, and does not reach pi after the last", async () => {
    const pi = await startPi(line);
    await pi.ask(call(LAYOUT, DATABASE, NAME));
    for (const [delay, gap, nextPage] of [
      [250, 25, "[□ Database]"],
      [660, 50, "[□ Name]"],
      [500, 33, "[✓ Review]"],
    ]) {
      await hold(pi, "\r", { delay, gap });
      await sleep(READING_MS);
      expect(pi.screen()).toContain(nextPage);
    }
    await hold(pi, "\r");
    expect((await pi.result()).answers).toHaveLength(3);
  });

  test("a held Enter counts once in pi's dialogs", async () => {
    const pi = await startPi(line, { askUser: SCREENS[1].askUser, script: [askUser(call(LAYOUT, DATABASE))] });
    pi.send("Ask me.");
    await pi.waitForPanel("[1/2]");
    await hold(pi, "\r");
    await sleep(READING_MS);
    expect(pi.screen()).toContain("[2/2]");
  });

  test("Enter pressed by hand five times a second goes through", async () => {
    const pi = await startPi(line);
    await pi.ask(call(LAYOUT, DATABASE, NAME));
    await typeSlowly(pi, "\r\r\r\r", 200);
    expect((await pi.result()).answers.map(({ answer }) => answer)).toEqual(["Sidebar", "Postgres", undefined]);
  });
});
