import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { questionLink } from "../state/route.ts";

/** Gives the list the focus when the person comes back to it, and when whatever had the focus there has gone. */
export function useListFocus(openId: string | undefined): RefObject<HTMLDivElement | null> {
  const list = useRef<HTMLDivElement>(null);
  const lastOpenId = useRef(openId);
  // Read before this drawing removes it.
  const focused = document.activeElement;
  const wasOurs = openId === undefined ? focused !== document.body : list.current?.contains(focused);
  useLayoutEffect(() => {
    const leftId = openId === undefined ? lastOpenId.current : undefined;
    lastOpenId.current = openId;
    if (document.activeElement !== document.body || (leftId === undefined && !wasOurs)) return;
    const rows = [...(list.current?.querySelectorAll<HTMLAnchorElement>(".row:not(.gone)") ?? [])];
    const left = rows.find(({ hash }) => hash === questionLink(leftId ?? ""));
    // A finger's scrolling is not undone. A keyboard's focus is brought into view by `revealFocus`.
    (left ?? rows[0] ?? list.current?.querySelector<HTMLElement>(".top [tabindex]"))?.focus({ preventScroll: !left });
  });
  return list;
}

/** A browser leaves a focus where it is while any part of it is in view. */
export function revealFocus({ target }: FocusEvent): void {
  if (target instanceof Element && target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest" });
}
