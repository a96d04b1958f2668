import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { agoOf } from "../../protocol/result/waiting-words.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import { useHeldPlaces } from "../list/held-places.ts";
import type { MissedEntry } from "../list/missed-entries.ts";
import { Dialog } from "../parts/dialog.tsx";
import { useTapGuard } from "../parts/hooks.ts";
import { RichLine } from "../parts/rich-text.tsx";
import { Texts } from "../parts/unsent-texts.tsx";
import type { PageState } from "../state/page-state.ts";
import { questionLink } from "../state/route.ts";
import { givenIn, LINE_CHARACTERS } from "./ending-looks.ts";
import { GoingOn } from "./going-on.tsx";

interface CardProps {
  state: PageState;
  entry: MissedEntry & { isGone?: boolean };
  now: number;
  onDismiss(event: MouseEvent): void;
}

function MissedCard({ state, entry, now, onDismiss }: CardProps): JSX.Element {
  const { id, asker, details, question, endedAt, texts, isStoredHere, isGone } = entry;
  const asked = plainLine(cleanText(question), LINE_CHARACTERS) || "A question that has ended";
  const more = (details?.questions.length ?? 1) - 1;
  const given = details && details.ending !== "interrupted" ? givenIn(details).join(" · ") : "";
  const isWaiting = state.waiting.some((row) => row.id === id);
  return (
    <li class={`entry ${isGone ? "gone" : ""}`}>
      <a href={questionLink(id)} aria-current={id === state.open?.id ? "page" : undefined}>
        <span class="who">
          <b>{cleanLine(asker?.name ?? "") || "An agent"}</b>
          <time>{agoOf(endedAt, now)}</time>
        </span>
        <span class="asked" dir="auto">
          <RichLine text={asked} />
          {more > 0 && (
            <>
              {" "}
              <span class="more">and {more} more</span>
            </>
          )}
        </span>
        {given && <span class="said">Your answer: {given.slice(0, LINE_CHARACTERS)}</span>}
      </a>
      <GoingOn {...entry} folder={asker?.cwd} />
      {texts.length > 0 && (
        <div class="texts">
          <Texts texts={texts} questions={details?.questions} lines={4} />
          {isStoredHere && <small>Only this browser has what you typed last, and Dismiss deletes it.</small>}
        </div>
      )}
      <button type="button" class="action" aria-disabled={isGone} onClick={(event) => isGone || onDismiss(event)}>
        {isGone ? (isWaiting ? "Waits again" : "Dismissed") : "Dismiss"}
      </button>
    </li>
  );
}

interface Props {
  state: PageState;
  entries: MissedEntry[];
  now: number;
}

/** What ended without the person's answer arriving. */
export function MissedList({ state, entries, now }: Props): JSX.Element | null {
  const { past } = state;
  const placed = useHeldPlaces(entries);
  const heading = useRef<HTMLHeadingElement>(null);
  /** What the person saw when they asked to dismiss all. An entry that comes while they confirm is not dismissed. */
  const [asking, setAsking] = useState<{ entries: MissedEntry[]; count: number }>();
  const older = past.missed.total - past.missed.items.length;
  const count = entries.length + older;
  const places = placed.map(({ id, texts, why }) => `${id} ${texts.length} ${why}`);
  const above = `${state.notifyMe.invites} ${state.rows?.map(({ id }) => id)}`;
  const guard = useTapGuard(`${above} ${state.open === undefined} ${places}`);

  function dismiss({ id }: MissedEntry, { detail }: MouseEvent): void {
    // If a key pressed the button, move the focus, since the button is about to disappear.
    if (detail === 0) heading.current?.focus();
    void state.dismiss([id]);
  }

  async function dismissAll(seen: MissedEntry[]): Promise<void> {
    const ids = await past.missedUpTo(seen[0]?.endedAt ?? 0);
    await state.dismiss([...new Set([...seen.map(({ id }) => id), ...ids])]);
  }

  if (placed.length === 0 && !asking) return null;
  return (
    <section class="missed">
      <div class={`heading ${guard}`}>
        <h2 class="eyebrow" ref={heading} tabIndex={-1}>
          Missed {count > 0 && <span class="pill">{count}</span>}
        </h2>
        {count > 1 && (
          <button type="button" class="action" onClick={() => setAsking({ entries, count })}>
            Dismiss all
          </button>
        )}
      </div>
      {/* The list still gets pointer events while its entries ignore taps, so it knows that a hand is near. */}
      <ul class={guard && "moving"}>
        {placed.map((entry) => (
          <MissedCard
            key={entry.id}
            state={state}
            entry={entry}
            now={now}
            onDismiss={(event) => dismiss(entry, event)}
          />
        ))}
      </ul>
      {older > 0 && (
        <button type="button" class={`action ${guard}`} onClick={() => past.showOlder()}>
          Show older ({older})
        </button>
      )}
      {asking && (
        <Dialog
          title={`Dismiss all ${asking.count}?`}
          action={{ name: "Dismiss all", run: () => void dismissAll(asking.entries) }}
          onClose={() => setAsking(undefined)}
        >
          <p>They leave this list on every screen, so first copy any text that you still need.</p>
        </Dialog>
      )}
    </section>
  );
}
