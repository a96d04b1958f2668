import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { RichText } from "../parts/rich-text.tsx";

/** The agent's last message. A long one starts with only its end, which leads to the question. */
export function Background({ text }: { text: string }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [extent, setExtent] = useState<"fits" | "end" | "all">("fits");
  useLayoutEffect(() => {
    const { clientHeight = 0, firstElementChild } = frame.current ?? {};
    if ((firstElementChild?.clientHeight ?? 0) > clientHeight + 1) setExtent("end");
  }, [text]);
  return (
    <section class={`background ${extent}`} aria-label="The agent's last message">
      <p class="eyebrow">
        <span>The agent's last message</span>
        {extent !== "fits" && (
          <button
            type="button"
            class="link"
            aria-expanded={extent === "all"}
            onClick={() => setExtent(extent === "all" ? "end" : "all")}
          >
            {extent === "all" ? "Show less" : "Show all"}
          </button>
        )}
      </p>
      <div class="frame" ref={frame}>
        <RichText text={text} />
      </div>
    </section>
  );
}
