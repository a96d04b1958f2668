import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  /** How much shows while it is folded, in lines of the text around it. */
  lines: number;
  keeps?: "start" | "end";
  children: ComponentChildren;
}

/** Long content in part, with a button for all of it. Short content shows as it is. */
export function Folded({ lines, keeps = "start", children }: Props): JSX.Element {
  const content = useRef<HTMLDivElement>(null);
  const toggle = useRef<HTMLButtonElement>(null);
  const [isLong, setLong] = useState(false);
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => {
    const element = content.current;
    if (!element) return;
    // Don't fold away just a line or two, since the button would take as much room.
    const measure = (): void =>
      setLong(element.offsetHeight > (lines + 2) * Number.parseFloat(getComputedStyle(element).lineHeight));
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, [lines]);
  function flip(): void {
    setOpen(!isOpen);
    // Keep the button in view, since folding can remove many screens of content above it.
    if (isOpen) requestAnimationFrame(() => toggle.current?.scrollIntoView({ block: "nearest" }));
  }
  const button = isLong && (
    <button type="button" class="link" ref={toggle} aria-expanded={isOpen} onClick={flip}>
      {isOpen ? "Show less" : "Show all"}
    </button>
  );
  return (
    <div class={`folded keeps-${keeps}`} style={{ "--lines": lines }}>
      {keeps === "end" && button}
      <div class={`frame ${isLong && !isOpen ? "cut" : ""}`}>
        {/* Tab may reach a link in the hidden part. */}
        <div ref={content} onFocusIn={({ target }) => (target as Element).matches(":focus-visible") && setOpen(true)}>
          {children}
        </div>
      </div>
      {keeps === "start" && button}
    </div>
  );
}
