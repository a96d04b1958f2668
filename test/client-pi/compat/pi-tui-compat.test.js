import { setImmediate as nextTurn } from "node:timers/promises";
import { TuiMainScreen } from "@earendil-works/pi-tui";
import { TUI } from "@mariozechner/pi-tui";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { paintLater, paintNow } from "../../../client/panel/pi-tui-compat.ts";

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  // pi-tui imports this object, so replacing the global one would not reach it.
  vi.spyOn(performance, "now").mockImplementation(Date.now);
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

async function pass(ms) {
  await nextTurn();
  vi.advanceTimersByTime(ms);
}

describe.each([
  ["new", TuiMainScreen],
  ["old", TUI],
])("the real %s pi-tui", (_, Tui) => {
  /** It has been idle for a while, and its one component calls `onKey`. */
  async function start(onKey) {
    let press;
    const own = { columns: 80, rows: 24, start: (onInput) => (press = onInput) };
    const tui = new Tui(new Proxy(own, { get: (_, name) => own[name] ?? (() => {}) }));
    const component = { render: vi.fn(() => ["a line"]), invalidate() {}, handleInput: () => onKey(tui) };
    tui.addChild(component);
    tui.setFocus(component);
    tui.start();
    await pass(100);
    component.render.mockClear();
    return { tui, press, frames: () => component.render.mock.calls.length };
  }

  test("paints at once for paintNow, in place of the frame that it had planned", async () => {
    const { tui, frames } = await start();
    tui.requestRender();
    await nextTurn();
    paintNow(tui);
    expect(frames()).toBe(1);
    await pass(100);
    expect(frames()).toBe(1);
    tui.requestRender();
    await pass(100);
    expect(frames()).toBe(2);
  });

  test("puts off the frame after a key for paintLater", async () => {
    const { press, frames } = await start(paintLater);
    press("x");
    await pass(10);
    expect(frames()).toBe(0);
    await pass(10);
    expect(frames()).toBe(1);
  });
});

test.each([
  ["are gone", {}],
  ["have other types", { renderNow: true, doRender: vi.fn(), renderTimer: 0, renderRequested: 1, lastRenderAt: 1n }],
  ["are partly renamed", { doRender: vi.fn(), renderTimer: undefined, lastRenderAt: 0 }],
])("a pi-tui whose private fields %s is only asked for a frame", async (_, fields) => {
  const tui = { ...fields, requestRender: vi.fn() };
  paintNow(tui);
  paintLater(tui);
  await nextTurn();
  expect(tui.requestRender).toHaveBeenCalledOnce();
  expect(tui).toStrictEqual({ ...fields, requestRender: tui.requestRender });
});

test("a pi-tui whose private fields are read-only still paints", async () => {
  const tui = Object.freeze({ renderRequested: true, lastRenderAt: 0, requestRender: vi.fn() });
  paintLater(tui);
  await nextTurn();
  expect(tui.requestRender).toHaveBeenCalledOnce();
});
