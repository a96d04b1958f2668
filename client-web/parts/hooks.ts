import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";

/** Longer than a double tap, and than a finger takes to land once it is moving. */
const TAP_GUARD_MS = 600;

/** The class that lets no tap through for a moment, after something has appeared or its `place` has changed. */
export function useTapGuard(place?: unknown): string {
  const [settled, setSettled] = useState<{ place: unknown }>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ place }), TAP_GUARD_MS);
    return () => clearTimeout(timer);
  }, [place]);
  return settled && settled.place === place ? "" : "arriving";
}

export function useRedraw(): () => void {
  const [, count] = useReducer((before: number, _: undefined) => before + 1, 0);
  return () => count(undefined);
}

export function useMedia(query: string): boolean {
  const redraw = useRedraw();
  const media = useMemo(() => matchMedia(query), [query]);
  useEffect(() => {
    media.addEventListener("change", redraw);
    return () => media.removeEventListener("change", redraw);
  }, [media]);
  return media.matches;
}

export function useNow(everyMs: number): number {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = setInterval(redraw, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

/** For the heading of a screen, where a keyboard and a screen reader start. */
export function useFirstFocus<Target extends HTMLElement>(takesFocus = true): RefObject<Target | null> {
  const target = useRef<Target>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (takesFocus) target.current?.focus({ preventScroll: true });
  }, []);
  return target;
}
