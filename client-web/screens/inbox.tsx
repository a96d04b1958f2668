import type { JSX } from "preact";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { choicesIn, whatHappened } from "../../protocol/result/summary.ts";
import {
  ageOf,
  isDismissible,
  MINUTE_MS,
  progressOf,
  projectOf,
  READ_ONLY_MARK,
  runOf,
  urgencyOf,
} from "../../protocol/result/waiting-words.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { storedLogs } from "../link/stored-logs.ts";
import { useListFocus } from "../list/focus.ts";
import { missedEntries } from "../list/missed-entries.ts";
import type { PlacedRow } from "../list/placed-rows.ts";
import { NotifyButton, NotifyInvitation } from "../notifications/controls.tsx";
import { useNow, useTapGuard } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { RichLine } from "../parts/rich-text.tsx";
import type { PageState } from "../state/page-state.ts";
import { questionLink } from "../state/route.ts";
import { givenIn, LINE_CHARACTERS, lookOf, NOT_TAKEN } from "./ending-looks.ts";
import { MissedList } from "./missed.tsx";
import { OfflineMark, Unreached } from "./offline-mark.tsx";

function whyGone(row: PlacedRow, closing: Closing): string {
  if (closing.ending === "declined" && isDismissible(row)) return "Dismissed";
  return closing.answeredOn ? whatHappened(closing) : lookOf(closing).title;
}

function WaitingRow({
  state,
  row,
  place,
  project,
  now,
  isStored,
}: {
  state: PageState;
  row: PlacedRow;
  place: number;
  project: string;
  now: number;
  isStored: boolean;
}): JSX.Element {
  const { id, asker, folder, question, questions, closing, kind } = row;
  const urgency = urgencyOf(row);
  const run = runOf(row, state.rows ?? []);
  const hasButton = !closing && isDismissible(row);
  return (
    <li class={useTapGuard(`${place} ${state.open === undefined} ${state.notifyMe.invites}`)}>
      <a
        class={`row ${closing ? "gone" : ""}`}
        href={questionLink(id)}
        aria-current={id === state.open?.id ? "page" : undefined}
        onClick={() => state.openAgain(id)}
      >
        <span class="who">
          {kind && kind !== "question" && <span class={`pill kind ${kind}`}>{kind}</span>}
          <b>{asker || "An agent"}</b>
          <time>{ageOf(row, now)}</time>
        </span>
        <span class="asked" dir="auto">
          {/* Marks in a command are part of the command. */}
          {kind === "approval" ? question : <RichLine text={question} />}
        </span>
        <span class="facts">
          {closing ? (
            <span>{whyGone(row, closing)}</span>
          ) : (
            <>
              <span title={folder}>{project}</span>
              {run && <span class="pill">{run}</span>}
              {id !== state.open?.id && (isStored || state.hasUploads(id)) ? (
                <span class="pill urgent">Not saved yet</span>
              ) : (
                questions > 1 && <span class="pill">{progressOf(row)} answered</span>
              )}
              {urgency && <span class={`pill ${row.countdown ? "urgent" : ""}`}>{urgency}</span>}
            </>
          )}
        </span>
        {row.readOnly && (
          <span class="facts">
            <span>{!closing && <span class="pill urgent">{READ_ONLY_MARK}</span>}</span>
          </span>
        )}
      </a>
      {hasButton && (
        <button type="button" class="action" onClick={() => state.dismissRow(id)}>
          Dismiss
        </button>
      )}
    </li>
  );
}

/** Sums up a past answer. Unless the person gave it and the asker took it, the summary starts with what happened. */
function saidIn({ details, isNotTaken }: PastQuestionnaire): string {
  const given = givenIn(details);
  if (isNotTaken) return [NOT_TAKEN.title, ...given].join(" · ");
  if (details.ending === "submitted") return given.join(" · ");
  const byAuto = details.answers.filter(({ source }) => source === "auto").map(choicesIn);
  return byAuto.length > 0 ? `Auto mode chose ${byAuto.join(" · ")}` : [lookOf(details).title, ...given].join(" · ");
}

function RecentRow({
  past,
  isOpen,
  project,
  now,
}: {
  past: PastQuestionnaire;
  isOpen: boolean;
  project: string;
  now: number;
}): JSX.Element {
  const { id = "", asker, askedAt, endedAt, details, awaited, isNotTaken } = past;
  const { icon } = isNotTaken ? NOT_TAKEN : lookOf(details);
  return (
    <li>
      <a class="past" href={questionLink(id)} aria-current={isOpen ? "page" : undefined}>
        <span class="step">
          <Icon name={icon} />
        </span>
        <span class="from" title={asker?.cwd}>
          <bdi>{cleanLine(asker?.name ?? "") || "An agent"}</bdi>
          {project && <bdi>{cleanLine(project)}</bdi>}
        </span>
        <span class="asked">
          <RichLine text={plainLine(cleanText(details.questions[0]?.question ?? ""), LINE_CHARACTERS)} />
        </span>
        <span class="said">{saidIn(past).slice(0, LINE_CHARACTERS)}</span>
        {awaited && <span class="pill slow">On its way</span>}
        <time>{ageOf({ askedAt: endedAt ?? askedAt }, now)}</time>
      </a>
    </li>
  );
}

/**
 * Says that nothing waits. It is brief above missed questions, which must be in view on a phone, and fades in late
 * while they load.
 */
const Empty = ({ look }: { look: "brief" | "slow" | "" }): JSX.Element => (
  <div class={`empty ${look}`}>
    <span class="emblem">
      <Icon name="inbox" />
    </span>
    <h2>No question waits</h2>
    <p>
      A question, an approval or a plan appears here at once: from pi, an editor, a script, or an agent that you have
      set up.
    </p>
  </div>
);

/** Who waits, what was missed, and what was answered lately. */
export function Inbox({ state }: { state: PageState }): JSX.Element {
  const { rows, waiting, open, link, notifyMe } = state;
  const invites = rows !== undefined && notifyMe.invites;
  const isOver = ({ id }: { id?: string }): boolean => !waiting.some((row) => row.id === id);
  // Leave out the open questionnaire while it waits. Its log changes with each key, and it shows its own unsent text.
  const logs = storedLogs((id) => id !== open?.id || open.result !== undefined || !open.view);
  const missed = rows ? missedEntries(state, logs) : [];
  const recent = state.past.recent.filter((past) => isOver(past) && !missed.some(({ id }) => id === past.id));
  const now = useNow(link.status === "offline" ? 1000 : MINUTE_MS / 4) + link.clockOffset;
  const guard = useTapGuard(`${rows?.length} ${missed.length} ${recent[0]?.id} ${open === undefined} ${invites}`);
  const list = useListFocus(open?.id);
  const folders = [...(rows ?? []).map(({ folder }) => folder), ...recent.map(({ asker }) => asker?.cwd)];
  // An open questionnaire is the page's main content, and the list is then only complementary.
  const [Landmark, Heading] = open ? (["complementary", "h2"] as const) : (["main", "h1"] as const);
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles take a name
    <div class="inbox" role={Landmark} aria-label="Inbox" ref={list}>
      <div class="top">
        <img src="icon.svg" alt="" />
        <Heading tabIndex={-1}>Questions</Heading>
        {waiting.length > 0 && (
          <span class="count" role="status">
            {waiting.length}
            <span class="unseen"> waiting</span>
          </span>
        )}
        <span class="spacer" />
        {link.status === "offline" && !open && <OfflineMark />}
        <NotifyButton notifyMe={notifyMe} />
      </div>
      {!rows && !link.obstacle && <Unreached link={link} />}
      {invites && <NotifyInvitation notifyMe={notifyMe} />}
      {rows?.length === 0 && <Empty look={missed.length > 0 ? "brief" : state.past.hasLoaded ? "" : "slow"} />}
      <ul class="rows">
        {rows?.map((row, place) => (
          <WaitingRow
            key={row.id}
            state={state}
            row={link.reckoned(row)}
            isStored={logs.some(({ id }) => id === row.id)}
            place={place}
            project={projectOf(row.folder, folders)}
            now={now}
          />
        ))}
      </ul>
      <MissedList state={state} entries={missed} now={now} />
      {recent.length > 0 && (
        <section class={`recent ${guard}`}>
          <h2 class="eyebrow">Answered lately</h2>
          <ul>
            {recent.map((past) => (
              <RecentRow
                key={past.id}
                past={past}
                isOpen={past.id === open?.id}
                project={projectOf(past.asker?.cwd, folders)}
                now={now}
              />
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
