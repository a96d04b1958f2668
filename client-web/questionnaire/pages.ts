// Moving among the cards of a questionnaire. Review's page follows the last question's.
import { useEffect, useState } from "preact/hooks";

/** Where the person is taken to be reading, as a fraction of the window's height. */
const READING_LINE = 0.3;

export function goToPage(page: number): void {
  const card = document.getElementById(`page-${page}`);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView();
}

/** Enter in a secret's box goes on, and submits a lone question. */
export function afterSecret(page: number, questions: number): void {
  if (questions > 1) goToPage(page + 1);
  else document.getElementById("submit")?.click();
}

/** The part of the window between the header and the Submit bar. */
function freeRoom(): { top: number; bottom: number } {
  const [header, bar] = [".opened > header", ".submit-bar"].map((name) =>
    document.querySelector(name)?.getBoundingClientRect(),
  );
  return { top: header?.bottom ?? 0, bottom: bar?.top ?? innerHeight };
}

/** A card that is in view stays where it is, since a finger may be on its way there. */
export function revealPage(page: number): void {
  const card = document.getElementById(`page-${page}`);
  const [{ top, bottom }, box] = [freeRoom(), card?.getBoundingClientRect()];
  const inView = box ? Math.min(box.bottom, bottom) - Math.max(box.top, top) : 0;
  if (inView < Math.min(box?.height ?? 0, bottom - top) / 2) goToPage(page);
}

/** A lone question's options come into view, if that hides only what stands above the question. */
function showOptions(): void {
  const [card, second] = document.querySelectorAll(".question");
  const last = [...(card?.querySelectorAll(".option:has(.about)") ?? [])].at(-1);
  if (!card || second || !last) return;
  const { top, bottom } = freeRoom();
  const hidden = last.getBoundingClientRect().bottom - bottom;
  if (hidden > 0 && hidden <= card.getBoundingClientRect().top - top) scrollBy(0, hidden);
}

const pageOf = (element: Element | null | undefined): number | undefined => {
  const page = element?.closest<HTMLElement>("[data-page]")?.dataset.page;
  return page === undefined ? undefined : Number(page);
};

function pageInView(): number {
  const cards = Array.from(document.querySelectorAll("[data-page]"));
  const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  return (
    pageOf(cards.findLast((card) => isAtEnd || card.getBoundingClientRect().top < innerHeight * READING_LINE)) ?? 0
  );
}

/** The page on which something was pasted or dropped. */
export const pageOfEvent = ({ target }: Event): number => pageOf(target as Element) ?? pageInView();

export function usePageInView(): number {
  const [page, setPage] = useState(0);
  useEffect(() => {
    const follow = (): void => setPage(pageInView());
    addEventListener("scroll", follow, { passive: true });
    return () => removeEventListener("scroll", follow);
  }, []);
  return page;
}

const PLACE_KEY = "ask-sidecar place";

/** A browser can't restore the scroll by itself, since the questions come after the page. */
export function useFirstPlace(id: string): void {
  useEffect(() => {
    const [savedId, top] = sessionStorage.getItem(PLACE_KEY)?.split(" ") ?? [];
    sessionStorage.removeItem(PLACE_KEY);
    if (savedId === id) scrollTo(0, Number(top));
    else showOptions();
    const save = (): void => sessionStorage.setItem(PLACE_KEY, `${id} ${scrollY}`);
    addEventListener("pagehide", save);
    return () => removeEventListener("pagehide", save);
  }, [id]);
}
