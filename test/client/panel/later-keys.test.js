import { describe, expect, it } from "vitest";
import { LAYOUT, NAME } from "./calls.js";
import { openPanel, wait } from "./open-panel.js";

const open = (call, options) => openPanel(call, { offersLater: true, cols: 140, ...options });
const OFFER = "Enter leaves this for later";

describe("leaving a question for later", () => {
  it("takes L and then Enter, and sends nothing", async () => {
    const panel = open(LAYOUT);
    expect(await panel.press("space")).toContain("L later");
    expect(await panel.type("L")).toMatch(/Enter leaves this for later.*Enter later.*Esc back/s);
    expect(panel.isDone()).toBe(false);
    await panel.press("enter");
    expect([panel.isDone(), panel.shown.closing.pending, panel.result(), panel.told]).toEqual([
      true,
      true,
      undefined,
      [],
    ]);
  });

  it.each(["L\r", "LL\r"])("takes %j at typing speed", async (keys) => {
    const panel = open(LAYOUT);
    await panel.type(keys);
    expect([panel.shown.closing.pending, panel.result()]).toEqual([true, undefined]);
  });

  it("takes l without Shift, so that an Enter after a pause chooses nothing", async () => {
    const panel = open(LAYOUT);
    expect(await panel.type("l")).toContain(OFFER);
    await wait(1100);
    await panel.press("enter");
    expect([panel.shown.closing.pending, panel.result()]).toEqual([true, undefined]);
  });

  it.each(["esc", "down"])("%s drops the offer, and declines nothing", async (key) => {
    const panel = open(LAYOUT);
    await panel.type("L");
    expect(await panel.press(key)).not.toContain(OFFER);
    expect(panel.isDone()).toBe(false);
  });

  it.each(["Later please\r", "Let's not\r", "the URL\r", "looks fine\r"])(
    "%j is a sentence, and the person's own answer",
    async (text) => {
      const panel = open(LAYOUT);
      for (const key of text) await panel.type(key);
      expect([panel.shown.closing.pending, panel.result().answers[0].custom]).toEqual([undefined, text.trim()]);
    },
  );

  it("has other keys in an editor, whose text stays a draft", async () => {
    const panel = open(NAME);
    expect(await panel.type("Lantern")).toMatch(/│ Lantern.*Alt\+L later/s);
    expect(await panel.press("alt+l")).toContain(OFFER);
    expect(await panel.press("esc")).toMatch(/│ Lantern.*Enter submit/s);
    await panel.press("f4");
    await panel.press("enter");
    const { drafts, replies } = panel.shown.questionnaire.answers;
    expect([panel.shown.closing.pending, Object.values(drafts), replies[0].custom]).toEqual([true, ["Lantern"], ""]);
  });

  it("says that a secret which was being typed is gone", async () => {
    const panel = open({ ...NAME, secret: true });
    await panel.type("hunter2");
    expect(await panel.press("f4")).toContain("but for this secret");
    await panel.press("enter");
    expect(panel.told).toEqual([expect.stringContaining("neither sent nor kept")]);
  });

  it("is not offered for an asker that takes no late answer, where L is a letter like any other", async () => {
    const panel = open(LAYOUT, { offersLater: false });
    expect(await panel.type("L")).not.toContain("later");
    expect(panel.screen()).toContain("› L");
  });
});

it("Space on the chat row takes the point first, and Esc keeps it without a chat", async () => {
  const panel = openPanel(LAYOUT);
  expect(await panel.press("up", "space")).toMatch(/What do you want to talk over\?.*Enter chat/s);
  await panel.type("Why not both?");
  await panel.press("esc");
  expect(panel.isDone()).toBe(false);
  await panel.press("space");
  await panel.press("enter");
  expect(panel.result()).toMatchObject({ chatRedirect: true, about: "Layout", message: "Why not both?", answers: [] });
});
