import { useEffect, useRef } from "preact/hooks";
import { useRedraw } from "../parts/hooks.ts";
import { isHandNear } from "./hand.ts";

const LOOK_AGAIN_MS = 500;

/** `wanted` in the order that was shown. An entry that has gone holds its place, and a new one comes last. */
export function inHeldPlaces<Entry extends { id: string }>(
  shown: Entry[],
  wanted: Entry[],
  asGone: (entry: Entry) => Entry,
): Entry[] {
  const byId = new Map(wanted.map((entry) => [entry.id, entry]));
  const held = shown.map((entry) => byId.get(entry.id) ?? asGone(entry));
  return [...held, ...wanted.filter((entry) => !held.includes(entry))];
}

/** Returns `wanted`, with the places held while a hand is on the list. */
export function useHeldPlaces<Entry extends { id: string }>(wanted: Entry[]): (Entry & { isGone?: boolean })[] {
  const shown = useRef(wanted);
  const redraw = useRedraw();
  const placed = isHandNear() ? inHeldPlaces(shown.current, wanted, (entry) => ({ ...entry, isGone: true })) : wanted;
  shown.current = placed;
  const isHeld = placed.some((entry, at) => entry !== wanted[at]);
  useEffect(() => {
    const timer = isHeld ? setInterval(redraw, LOOK_AGAIN_MS) : undefined;
    return () => clearInterval(timer);
  }, [isHeld]);
  return placed;
}
