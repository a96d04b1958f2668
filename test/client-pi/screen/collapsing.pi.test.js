import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { READING_MS } from "../../support/waits.js";
import { call, DROP, NAME } from "../calls.js";
import { askLater, COLLAPSED } from "./arrival.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("a panel that the user collapsed gives pi's editor back, never opens by itself, and keeps its draft", async () => {
    const pi = await startPi(line);
    await pi.ask(call(DROP, NAME));
    pi.type("\rFin");
    await pi.waitFor("Fin");
    pi.press("ctrl+\\");
    await pi.waitFor(`? What is it called? · 1/2 answered · ${COLLAPSED}`);
    await sleep(READING_MS);
    pi.type("for later");
    expect(await pi.waitFor("for later")).toContain(COLLAPSED);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.type("der\r\r");
    expect((await pi.result()).answers[1]).toEqual({ tab: "Name", custom: "Finder" });
    expect(await pi.waitFor("for later")).not.toContain(COLLAPSED);
  });

  test("a panel that arrived collapsed waits while pi's editor holds text, and a paste there survives it", async () => {
    const draft = Array.from({ length: 30 }, (_, index) => `draft ${index}`).join("\n");
    const pi = await startPi(line);
    const arrive = await askLater(pi, call(DROP));
    pi.paste(draft);
    await pi.waitFor("[paste #1");
    arrive();
    await pi.waitFor(COLLAPSED);
    await sleep(READING_MS);
    expect(pi.screen()).toContain(COLLAPSED);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.press("enter");
    await pi.result();
    await sleep(READING_MS);
    pi.press("enter");
    await pi.model.nextRequest(({ prompt }) => prompt === draft);
  });

  test("keys that come with the key that opens the panel count", async () => {
    const pi = await startPi(line);
    await pi.ask(call(DROP));
    pi.press("ctrl+\\");
    await pi.waitFor(COLLAPSED);
    pi.press("ctrl+\\", "down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "No" }]);
  });
});

test.each(LINES)("on $name pi, F2 collapses and opens the panel as kitty's protocol spells it", async (line) => {
  const pi = await startPi(line);
  await pi.ask(call(DROP));
  const pressAndRelease = "\x1b[Q\x1b[1;1:3Q";
  pi.type(pressAndRelease);
  await pi.waitFor(COLLAPSED);
  pi.type(pressAndRelease);
  await pi.waitForPanel();
  pi.press("enter");
  expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "Yes" }]);
});
