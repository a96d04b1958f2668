import { useEffect, useRef } from "preact/hooks";
import { useRedraw } from "../parts/hooks.ts";
import { isHandNear } from "./hand.ts";

const LOOK_AGAIN_MS = 500;

/** Returns `wanted`, unless a hand is on the list. Then an entry that has gone holds its place, and a new one comes last. */
export function useHeldPlaces<Entry extends { id: string }>(wanted: Entry[]): (Entry & { isGone?: boolean })[] {
  const shown = useRef(wanted);
  const redraw = useRedraw();
  const byId = new Map(wanted.map((entry) => [entry.id, entry]));
  const held = isHandNear() ? shown.current.map((entry) => byId.get(entry.id) ?? { ...entry, isGone: true }) : [];
  const placed = [...held, ...wanted.filter((entry) => !held.includes(entry))];
  shown.current = placed;
  const isHeld = placed.some((entry, at) => entry !== wanted[at]);
  useEffect(() => {
    const timer = isHeld ? setInterval(redraw, LOOK_AGAIN_MS) : undefined;
    return () => clearInterval(timer);
  }, [isHeld]);
  return placed;
}
