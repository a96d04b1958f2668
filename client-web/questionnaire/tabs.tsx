import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isAnswered, pagesOf, type Sheet } from "../../protocol/answers/sheet.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { Icon } from "../parts/icon.tsx";
import { goToPage, usePageInView } from "./pages.ts";

/** The way to each question, and which have an answer. Review stays in reach while the others scroll. */
export function Tabs({ tabs, shown }: Pick<View, "tabs"> & { shown: Sheet }): JSX.Element {
  const current = usePageInView();
  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = (strip.current?.children[current] ?? strip.current?.lastElementChild) as HTMLElement | undefined;
    if (tab && strip.current)
      strip.current.scrollLeft = tab.offsetLeft - (strip.current.clientWidth - tab.offsetWidth) / 2;
  }, [current]);
  const answered = pagesOf(shown).map(({ reply }) => isAnswered(reply));
  const buttons = tabs.map(({ kind, label }, page) => (
    <button
      type="button"
      class={`tab ${kind}`}
      aria-current={page === current ? "step" : undefined}
      onClick={() => goToPage(page)}
    >
      {kind === "question" && (
        <span class={`step ${answered[page] ? "done" : ""}`}>{answered[page] ? <Icon name="check" /> : page + 1}</span>
      )}
      <span class="name">{plainLine(label)}</span>
      {answered[page] && <span class="unseen">, answered</span>}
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
