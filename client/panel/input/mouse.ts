import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import { availableActions } from "../../../protocol/view.ts";
import type { Target, Zone } from "../draw/mouse-zones.ts";

/** As fullscreen pi reports it, relative to the panel. */
export interface MouseEvent {
  type: string;
  button: string;
  x: number;
  y: number;
  wheelDelta?: number;
}

export const targetAt = (zones: Zone[], { x, y }: MouseEvent): Target | undefined =>
  zones.find((zone) => zone.y === y && x >= zone.from && x < zone.to)?.target;

/** A click never submits, redirects or declines: it may only have been meant to focus the terminal. */
export function clickIntents(target: Target, view: View): Intent[] {
  const leave: Intent[] = view.editor ? [{ kind: "leave" }] : [];
  if (target.kind === "tab") return target.page === view.page ? [] : [...leave, { kind: "goTo", page: target.page }];
  if (target.kind !== "row") return [];
  const focused = view.rows[view.cursor];
  if (target.id !== focused?.id) return [...leave, { kind: "focus", row: target.id }];
  return availableActions(view, focused).select ? [{ kind: "select" }] : [];
}
