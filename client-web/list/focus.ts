import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { questionLink } from "../state/route.ts";

/** Gives the list the focus when the person comes back to it, and when whatever had the focus there has gone. */
export function useListFocus(openId: string | undefined): RefObject<HTMLDivElement | null> {
  const list = useRef<HTMLDivElement>(null);
  const lastOpenId = useRef(openId);
  // Read the focus now, before this render removes the focused element.
  const focused = document.activeElement;
  const wasOurs = openId === undefined ? focused !== document.body : list.current?.contains(focused);
  useLayoutEffect(() => {
    const leftId = openId === undefined ? lastOpenId.current : undefined;
    lastOpenId.current = openId;
    if (document.activeElement !== document.body || (leftId === undefined && !wasOurs)) return;
    const rows = [...(list.current?.querySelectorAll<HTMLAnchorElement>(".row:not(.gone)") ?? [])];
    const left = rows.find(({ hash }) => hash === questionLink(leftId ?? ""));
    // Don't undo the person's scrolling. `revealFocus` brings a keyboard's focus into view.
    (left ?? rows[0] ?? list.current?.querySelector<HTMLElement>(".top [tabindex]"))?.focus({ preventScroll: !left });
  });
  return list;
}

/** Scrolls a keyboard's focus fully into view. A browser does not scroll while any part of the element shows. */
export function revealFocus({ target }: FocusEvent): void {
  if (target instanceof Element && target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest" });
}
