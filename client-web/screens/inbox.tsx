import type { JSX } from "preact";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { offers } from "../../protocol/omissions.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { choicesIn, whatHappened } from "../../protocol/result/summary.ts";
import { ageOf, MINUTE_MS, progressOf, projectOf, urgencyOf } from "../../protocol/result/waiting-words.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import { storedLogs, textsOfLog } from "../link/stored-logs.ts";
import { noticePermission } from "../list/desktop-notices.ts";
import { useListFocus } from "../list/focus.ts";
import type { PlacedRow } from "../list/placed-rows.ts";
import { useNow, useTapGuard } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { RichLine } from "../parts/rich-text.tsx";
import type { PageState } from "../state/page-state.ts";
import { questionLink } from "../state/route.ts";
import { lookOf } from "./ending-looks.ts";
import { OfflineMark } from "./offline-mark.tsx";

const LINE_CHARACTERS = 200;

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
  const { id, asker, folder, question, questions, closing } = row;
  const urgency = urgencyOf(row);
  return (
    <li class={useTapGuard(`${place} ${state.open === undefined}`)}>
      <a
        class={`row ${closing ? "gone" : ""}`}
        href={questionLink(id)}
        aria-current={id === state.open?.id ? "page" : undefined}
        onClick={() => state.openAgain(id)}
      >
        <span class="who">
          <b>{asker || "An agent"}</b>
          <time>{ageOf(row, now)}</time>
        </span>
        <span class="asked" dir="auto">
          <RichLine text={question} />
        </span>
        <span class="facts">
          {closing ? (
            <span>{closing.answeredOn ? whatHappened(closing) : lookOf(closing).title}</span>
          ) : (
            <>
              <span title={folder}>{project}</span>
              {id !== state.open?.id && (isStored || state.hasUploads(id)) ? (
                <span class="pill urgent">Not saved yet</span>
              ) : (
                questions > 1 && <span class="pill">{progressOf(row)} answered</span>
              )}
              {urgency && <span class={`pill ${row.countdown ? "urgent" : ""}`}>{urgency}</span>}
            </>
          )}
        </span>
      </a>
    </li>
  );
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
  const { id = "", asker, askedAt, endedAt, details } = past;
  const { icon, title } = lookOf(details);
  const isSent = details.ending !== "interrupted" && offers(details.questions[0], "partial");
  const given = isSent ? details.answers.filter(isByUser).map(choicesIn) : [];
  const rest = details.ending === "interrupted" ? ["has your text"] : given;
  const said =
    details.ending === "submitted" ? details.answers.map(choicesIn).join(" · ") : [title, ...rest].join(" · ");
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
        <span class="said">{said.slice(0, LINE_CHARACTERS)}</span>
        <time>{ageOf({ askedAt: endedAt ?? askedAt }, now)}</time>
      </a>
    </li>
  );
}

const Empty = (): JSX.Element => (
  <div class="empty">
    <span class="emblem">
      <Icon name="inbox" />
    </span>
    <h2>No question waits</h2>
    <p>
      When one of your agents asks something, it appears here at once: from pi, an editor, an MCP client or a script.
    </p>
  </div>
);

/** Who waits, and what was answered lately. */
export function Inbox({ state }: { state: PageState }): JSX.Element {
  const { rows, waiting, open, link } = state;
  const isOver = ({ id }: { id?: string }): boolean => !waiting.some((row) => row.id === id);
  const recent = state.recent.filter(isOver);
  // The open one changes with each key, and shows its own.
  const logs = storedLogs((id) => id !== open?.id);
  const stranded = new Map(
    logs.filter((log) => rows && isOver(log) && textsOfLog(log).length > 0).map((log) => [log.id, log]),
  );
  const now = useNow(link.status === "offline" ? 1000 : MINUTE_MS / 4) + link.clockOffset;
  const guard = useTapGuard(`${rows?.length} ${recent[0]?.id} ${open === undefined}`);
  const list = useListFocus(open?.id);
  const folders = [...(rows ?? []).map(({ folder }) => folder), ...recent.map(({ asker }) => asker?.cwd)];
  // Beside an open questionnaire, that is the main thing.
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
        {noticePermission() === "default" && (
          <button type="button" class="action" onClick={() => Notification.requestPermission().then(state.changed)}>
            <Icon name="bell" /> Notify me
          </button>
        )}
      </div>
      {link.status === "offline" && !rows && !link.obstacle && (
        <p class="hint">The server can't be reached. This page keeps trying.</p>
      )}
      {rows?.length === 0 && <Empty />}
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
      {stranded.size > 0 && (
        <section class={`recent ${guard}`}>
          <h2 class="eyebrow">Typed here, and not sent</h2>
          <ul>
            {[...stranded.values()].map((log) => (
              <li key={log.id}>
                <a class="past" href={questionLink(log.id)}>
                  <span class="step">
                    <Icon name="pencil" />
                  </span>
                  <span class="asked">{plainLine(log.question) || "A question that has ended"}</span>
                  <span class="said">{cleanLine(textsOfLog(log)[0]?.text.slice(0, LINE_CHARACTERS) ?? "")}</span>
                </a>
              </li>
            ))}
          </ul>
        </section>
      )}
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
