import { describe, expect, it } from "vitest";
import { DATABASE, LAYOUT, LONG_LIST, NAME } from "./calls.js";
import { openPanel, wait } from "./open-panel.js";

describe("a withdrawn questionnaire", () => {
  const withdraw = (panel) => panel.shown.dispatch({ kind: "end", ending: "interrupted" });

  it("takes the rest of the sentence until the typing stops, then saves and shows it", async () => {
    const panel = openPanel(NAME);
    await panel.type("half ");
    withdraw(panel);
    await wait(2000);
    expect(await panel.type("and half")).toMatch(/│ half and half.*withdrawn.*Enter close/s);
    expect(panel.isDone()).toBe(false);
    await wait(3000);
    expect([panel.isDone(), panel.shown.lateDraft]).toEqual([true, "half and half"]);
    expect(panel.told).toEqual(["The question was withdrawn. This text was not sent:\nhalf and half"]);
  });

  it("takes the Enter of someone who was rereading their answer", async () => {
    const panel = openPanel(NAME);
    await panel.type("all of it");
    await wait(10_000);
    withdraw(panel);
    await wait(1500);
    expect(panel.isDone()).toBe(false);
    await panel.press("enter");
    expect([panel.isDone(), panel.shown.lateDraft]).toEqual([true, "all of it"]);
  });

  it("names a draft that a time-out leaves behind, and keeps a late answer from the host", async () => {
    const panel = openPanel(LAYOUT);
    await panel.type("mine");
    await panel.press("esc");
    await wait(2000);
    panel.shown.dispatch({ kind: "end", ending: "timedOut" });
    expect(panel.told).toEqual(["The question timed out.\nNot sent: a draft of your typed text."]);
    await wait(2000);
    expect(["2", "\r", "h"].map((key) => panel.keyboard.feed(key))).toEqual([false, true, false]);
  });

  it("leaves at once when nobody is typing", async () => {
    const panel = openPanel(LAYOUT);
    withdraw(panel);
    expect([panel.isDone(), panel.told]).toEqual([true, []]);
  });
});

describe("no stray answers:", () => {
  it("keys in the first 250 ms do nothing", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    await wait(249);
    expect(await panel.type("j \r")).toContain("came too soon");
    expect(panel.shown.sent).toEqual([]);
    await wait(1000);
    expect(await panel.type("j ")).toContain("◉ 2. Top bar");
  });

  it("keys after the first 250 ms count", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    await wait(250);
    expect(await panel.type("j ")).toContain("◉ 2. Top bar");
  });

  it("a sentence that began too soon does nothing to its end, and is shown", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    for (const character of "a note, maybe\r") await panel.type(character);
    await wait(1000);
    expect(panel.shown.sent).toEqual([]);
    expect(panel.told).toEqual(["No question took this text:\na note, maybe"]);
  });

  it.each([
    ["Enter alone is refused for a second", 900, "\r", undefined],
    ["Enter alone counts after that", 1000, "\r", "Sidebar"],
    ["another answer counts as usual", 250, "2\r", "Top bar"],
  ])("after a key that was typed ahead of the panel, %s", async (_, pause, keys, answer) => {
    const earlier = openPanel(NAME);
    earlier.panel.dispose();
    earlier.keyboard.keepTypedAhead({ kind: "key", data: "2" });
    await wait(1000);
    const panel = openPanel(LAYOUT, { guarded: true, keyboard: earlier.keyboard });
    expect(panel.screen()).toContain("came too soon");
    await wait(pause);
    await panel.type(keys);
    expect(panel.result()?.answers[0].answer).toBe(answer);
  });

  it("a click in the first 250 ms does nothing", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    await panel.click("Sidebar");
    expect(panel.shown.sent).toEqual([]);
  });

  it("no key counts before the panel that came back is painted", async () => {
    const panel = openPanel(LAYOUT);
    panel.panel.focused = false;
    panel.panel.focused = true;
    await wait(5000);
    await panel.press("enter");
    expect(panel.shown.sent).toEqual([]);
  });

  it("an Enter that is held answers one questionnaire only", async () => {
    const first = openPanel(LAYOUT);
    await first.press("enter");
    const next = openPanel(DATABASE, { guarded: true, keyboard: first.keyboard });
    for (const pause of [300, ...Array(60).fill(33)]) {
      await wait(pause);
      next.panel.handleInput("\r");
    }
    await wait(400);
    expect(next.shown.sent).toEqual([]);
    await next.press("enter");
    expect(next.result().answers[0].answer).toBe("SQLite");
  });

  it("a key flagged as a repeat counts only after a fresh press", async () => {
    const panel = openPanel(LONG_LIST);
    await panel.type("\x1b[13;1:2u");
    expect(panel.shown.sent).toEqual([]);
    await panel.type("\x1b[1;1:1B\x1b[1;1:2B");
    expect(panel.cursorLine()).toContain("Port 8003");
  });

  it.each([
    ["Enter", 13],
    ["Esc", 27],
  ])("an %s that is flagged as held acts once", async (_, code) => {
    const panel = openPanel(LAYOUT);
    await panel.type(code === 13 ? " nwide" : " ");
    await panel.type(`\x1b[${code};1:1u${`\x1b[${code};1:2u`.repeat(5)}`);
    const decisive = panel.shown.sent.filter(({ kind }) => ["save", "confirm", "decline"].includes(kind));
    expect(decisive.map(({ kind }) => kind)).toEqual([code === 13 ? "save" : "decline"]);
  });

  it("a key's release does nothing", async () => {
    const panel = openPanel(LAYOUT);
    await panel.type("\x1b[13;1:3u");
    expect(panel.shown.sent).toEqual([]);
  });

  it("pasted text is never read as keys", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.paste("j \r")).toContain("› j");
    expect([panel.screen().includes("◉"), panel.result()]).toEqual([false, undefined]);
  });

  it("keys typed past the ending go nowhere", async () => {
    const panel = openPanel(LAYOUT);
    await panel.press("enter", "down", "enter");
    expect(panel.shown.sent).toEqual([{ kind: "confirm" }]);
  });
});
