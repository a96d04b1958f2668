// pi's TUI object, and what it keeps to itself: who has the keys, and whether it has the terminal.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Component, TUI } from "@mariozechner/pi-tui";

interface PrivateFields {
  getFocusedComponent?: unknown;
  focusedComponent?: unknown;
  stopped?: unknown;
}

/** pi hands it only to a widget's factory, which it calls at once, and only on a terminal. */
export function tuiOf({ ui }: ExtensionContext): TUI | undefined {
  let found: TUI | undefined;
  ui.setWidget("ask-user-probe", (tui) => {
    found = tui;
    return { render: () => [], invalidate() {} };
  });
  if (found) ui.setWidget("ask-user-probe", undefined);
  return found;
}

function focusedIn(tui: TUI | undefined): Component | undefined {
  const { getFocusedComponent: getter, focusedComponent } = (tui ?? {}) as PrivateFields;
  const focused = (typeof getter === "function" ? getter.call(tui) : focusedComponent) as Component | undefined;
  return typeof focused?.render === "function" ? focused : undefined;
}

/** Who has the keys. `other` is a dialog, a selector or an overlay. */
export function focusIn(tui: TUI | undefined, ours?: Component): "ours" | "editor" | "other" | "unknown" {
  const focused = focusedIn(tui);
  if (!focused) return "unknown";
  if (focused === ours) return "ours";
  return "getText" in focused ? "editor" : "other";
}

/** Runs `open`, and finds the component that it gave the keys to. */
export function findOpened<Result>(tui: TUI | undefined, open: () => Result): [Result, Component | undefined] {
  const before = focusedIn(tui);
  const result = open();
  const after = focusedIn(tui);
  return [result, after === before ? undefined : after];
}

/** pi has given the terminal to the user's editor (Ctrl+G) or to the shell (Ctrl+Z), which also ends raw mode. */
export function isSuspended(tui: TUI | undefined): boolean {
  const { stopped } = (tui ?? {}) as PrivateFields;
  return typeof stopped === "boolean" ? stopped : !process.stdin.isRaw;
}
