import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { Icon } from "../parts/icon.tsx";
import { goToPage, usePageInView } from "./pages.ts";

/** The way to each question, and which have an answer. Review stays in reach while the others scroll. */
export function Tabs({ tabs }: Pick<View, "tabs">): JSX.Element {
  const current = usePageInView();
  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = (strip.current?.children[current] ?? strip.current?.lastElementChild) as HTMLElement | undefined;
    if (tab && strip.current)
      strip.current.scrollLeft = tab.offsetLeft - (strip.current.clientWidth - tab.offsetWidth) / 2;
  }, [current]);
  const buttons = tabs.map(({ kind, label, answered }, page) => (
    <button
      type="button"
      class={`tab ${kind}`}
      aria-current={page === current ? "step" : undefined}
      onClick={() => goToPage(page)}
    >
      {kind === "question" && (
        <span class={`step ${answered ? "done" : ""}`}>{answered ? <Icon name="check" /> : page + 1}</span>
      )}
      <span class="name">{plainLine(label)}</span>
      {kind === "question" && answered && <span class="unseen">, answered</span>}
    </button>
  ));
  return (
    <nav class="tabs" aria-label="Questions">
      <div class="strip" ref={strip}>
        {buttons.slice(0, -1)}
      </div>
      {buttons.at(-1)}
    </nav>
  );
}
