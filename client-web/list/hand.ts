// Whether a finger or a pointer is on the list. While one is, nothing there changes its place.

/** How long a finger counts as still on the list. A finger that has just scrolled or lifted is about to tap. */
const LINGERS_MS = 3000;

let seenAt = -Infinity;
let isTouching = false;
// A touch screen leaves `:hover` on whatever was tapped last.
let hovers = matchMedia("(hover: hover)").matches;

function note(event: PointerEvent | TouchEvent): void {
  const isInList = event.target instanceof Element && event.target.closest(".inbox") !== null;
  if (isInList) seenAt = performance.now();
  if ("touches" in event) isTouching = isInList && event.touches.length > 0;
  else hovers = event.pointerType !== "touch";
}

// Scrolling cancels a finger's pointer events, and not its touch events.
for (const name of ["pointerdown", "pointermove", "touchstart", "touchend", "touchcancel"] as const)
  addEventListener(name, note, { capture: true, passive: true });

export const isHandNear = (): boolean =>
  isTouching || performance.now() - seenAt < LINGERS_MS || (hovers && !!document.querySelector(".inbox ul:hover"));
