import { setImmediate as nextTurn } from "node:timers/promises";
import { TuiMainScreen } from "@earendil-works/pi-tui";
import { TUI } from "@mariozechner/pi-tui";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { paintNow } from "../../../client/panel/pi-tui-compat.ts";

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
  /** It has been idle for a while. */
  async function start() {
    const own = { columns: 80, rows: 24 };
    const tui = new Tui(new Proxy(own, { get: (_, name) => own[name] ?? (() => {}) }));
    const component = { render: vi.fn(() => ["a line"]), invalidate() {} };
    tui.addChild(component);
    tui.start();
    await pass(100);
    component.render.mockClear();
    return { tui, frames: () => component.render.mock.calls.length };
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
});

test.each([
  ["are gone", {}],
  ["have other types", { renderNow: true, doRender: vi.fn(), renderTimer: 0, renderRequested: 1, lastRenderAt: 1n }],
  ["are partly renamed", { doRender: vi.fn(), renderTimer: undefined, lastRenderAt: 0 }],
])("a pi-tui whose private fields %s is only asked for a frame", (_, fields) => {
  const tui = { ...fields, requestRender: vi.fn() };
  paintNow(tui);
  expect(tui.requestRender).toHaveBeenCalledOnce();
  expect(tui).toStrictEqual({ ...fields, requestRender: tui.requestRender });
});

test("a pi-tui whose private fields are read-only still paints", () => {
  const tui = Object.freeze({ renderRequested: true, lastRenderAt: 0, renderTimer: undefined, doRender: vi.fn() });
  paintNow(tui);
  expect(tui.doRender).toHaveBeenCalledOnce();
});
