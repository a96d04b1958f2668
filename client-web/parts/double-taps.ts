const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };

/** Guards against double taps. The first tap may move the page, so the second can act only on the same control. */
export function watchTaps(): void {
  let last: { event: MouseEvent; control: Element; scrollY: number } | undefined;
  function follow(event: MouseEvent): void {
    const control = (event.target as Element).closest("label, button, a, summary");
    // A key makes a click too.
    if (!control || event.detail === 0) return;
    const isSecond =
      last?.scrollY === scrollY &&
      event.timeStamp - last.event.timeStamp < DOUBLE_TAP.milliseconds &&
      Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY) < DOUBLE_TAP.pixels;
    if (isSecond && control !== last?.control) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { event, control, scrollY };
  }
  addEventListener("click", follow, { capture: true });
  // Typing ends a double tap.
  addEventListener("beforeinput", () => {
    last = undefined;
  });
}
