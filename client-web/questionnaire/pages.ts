// Moving among the cards of a questionnaire. Review's page follows the last question's.
import { useEffect, useState } from "preact/hooks";

/** Below the header, where the eye is. */
const READING_LINE = 0.3;

export function goToPage(page: number): void {
  const card = document.getElementById(`page-${page}`);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView();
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

/** Of what was pasted or dropped on. */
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
export function usePlaceAfterReload(id: string): void {
  useEffect(() => {
    const [savedId, top] = sessionStorage.getItem(PLACE_KEY)?.split(" ") ?? [];
    sessionStorage.removeItem(PLACE_KEY);
    if (savedId === id) scrollTo(0, Number(top));
    const save = (): void => sessionStorage.setItem(PLACE_KEY, `${id} ${scrollY}`);
    addEventListener("pagehide", save);
    return () => removeEventListener("pagehide", save);
  }, [id]);
}
