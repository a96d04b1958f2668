// pi's TUI object, and what it keeps to itself: who has the keys, and whether it has the terminal.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Component, TUI } from "@mariozechner/pi-tui";
import type { Focus } from "../../client/panel/dialog-keys.ts";

interface PrivateFields {
  getFocusedComponent?: unknown;
  focusedComponent?: unknown;
  stopped?: unknown;
}

/** pi hands its TUI only to a widget's factory. It calls the factory at once, and only on a terminal. */
export function tuiOf({ ui }: ExtensionContext): TUI | undefined {
  let found: TUI | undefined;
  ui.setWidget("ask-user-probe", (tui) => {
    found = tui;
    return { render: () => [], invalidate() {} };
  });
  if (found) ui.setWidget("ask-user-probe", undefined);
  return found;
}

export function focusedIn(tui: TUI | undefined): Component | undefined {
  const { getFocusedComponent: getter, focusedComponent } = (tui ?? {}) as PrivateFields;
  const focused = (typeof getter === "function" ? getter.call(tui) : focusedComponent) as Component | undefined;
  return typeof focused?.render === "function" ? focused : undefined;
}

/** pi's editor, or one that an extension put in its place, is known by its `getText`. */
export function focusIn(tui: TUI | undefined, ours?: Component): Focus {
  const focused = focusedIn(tui);
  if (!focused) return "unknown";
  if (focused === ours) return "ours";
  return "getText" in focused ? "editor" : "other";
}

/** pi has given the terminal to the user's editor (Ctrl+G) or to the shell (Ctrl+Z), which also ends raw mode. */
export function isSuspended(tui: TUI | undefined): boolean {
  const { stopped } = (tui ?? {}) as PrivateFields;
  return typeof stopped === "boolean" ? stopped : !process.stdin.isRaw;
}
