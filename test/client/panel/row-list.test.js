import { expect, onTestFinished, test, vi } from "vitest";
import { theme } from "../../../cli/terminal/themes.ts";
import { Keyboard, WaitingList } from "../../../client/panel/index.ts";
import { MASK } from "../../../protocol/constants.ts";
import { KEY_TIMES } from "../../../protocol/key-times.ts";
import { wait } from "./open-panel.js";

test("a late secret that is left at a list stays hidden, and later text is shown again", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => vi.useRealTimers());
  const told = [];
  const keyboard = new Keyboard((message) => told.push(message));
  const list = new WaitingList({ theme, keyboard, rows: () => [], requestRender() {} });
  keyboard.noteWithdrawal(true);
  list.take({ kind: "paste", text: "hunter2" });
  vi.advanceTimersByTime(KEY_TIMES.secret);
  expect(list.draw(80, 24).join()).toContain(MASK);
  list.dropText();
  list.take({ kind: "paste", text: "hello" });
  list.dropText();
  await wait(20);
  expect(told).toEqual(["No question took this text:\nhello"]);
});
