import { expect, test } from "vitest";
import { markTitle, pauseSpinner } from "../../../client-pi/compat/pi-terminal.ts";

class Terminal {
  titles = [];
  setTitle(title) {
    this.titles.push(title);
  }
  setProgress() {}
}

function wrapTitle(terminal) {
  const below = terminal.setTitle;
  terminal.setTitle = (title) => below.call(terminal, `[${title}]`);
  return terminal.setTitle;
}

test("the terminal is left with no property that it did not have", () => {
  const terminal = new Terminal();
  const undos = [markTitle(terminal, "pi"), pauseSpinner(terminal, true)];
  for (const undo of undos) undo(true);
  expect({ ...terminal }).toStrictEqual({ titles: ["? pi", "pi"] });
});

test("an earlier wrapper is put back", () => {
  const terminal = new Terminal();
  const wrapper = wrapTitle(terminal);
  markTitle(terminal, "pi")();
  expect(terminal.setTitle).toBe(wrapper);
});

test("a later wrapper stays, wraps each title once, and ours below it marks no more", () => {
  const terminal = new Terminal();
  const unmark = markTitle(terminal, "pi");
  const wrapper = wrapTitle(terminal);
  terminal.setTitle("meanwhile");
  unmark();
  terminal.setTitle("later");
  expect(terminal.setTitle).toBe(wrapper);
  expect(terminal.titles).toEqual(["? pi", "? [meanwhile]", "[meanwhile]", "[later]"]);
});

test.each([
  ["missing", { titles: [] }],
  ["read-only", Object.freeze(new Terminal())],
])("methods that are %s are left alone", (_, terminal) => {
  markTitle(terminal, "pi")();
  pauseSpinner(terminal, true)(true);
  expect({ ...terminal }).toStrictEqual({ titles: [] });
});
