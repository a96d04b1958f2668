import type { JSX } from "preact";
import { cleanLine } from "../../protocol/clean-text.ts";
import { MINUTE_MS, PENDING_MARK, runOf, timeLeft } from "../../protocol/result/waiting-words.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { useFirstFocus, useNow } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { Questionnaire } from "../questionnaire/questionnaire.tsx";
import { Tabs } from "../questionnaire/tabs.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import type { PageState } from "../state/page-state.ts";
import { LIST_LINK } from "../state/route.ts";
import { Ended } from "./ended.tsx";
import { OfflineMark, Unreached } from "./offline-mark.tsx";

interface Props {
  state: PageState;
  open: OpenQuestionnaire;
}

/** The countdown goes on while the page is offline, so it shows then too. */
function Status({ state: { link }, open, view }: Props & { view: View | undefined }): JSX.Element {
  const isOffline = link.status === "offline";
  useNow(isOffline ? 1000 : MINUTE_MS);
  const countdown = view && link.reckoned(view).countdown;
  return (
    <>
      {isOffline ? <OfflineMark /> : view && !open.isConnected && <OfflineMark word="Reconnecting" />}
      {view?.pending && <span class="pill">{PENDING_MARK}</span>}
      {countdown && (
        <span class={`pill ${countdown.paused ? "" : "urgent"}`} role="timer">
          <Icon name="clock" /> {isOffline && "≈ "}
          {timeLeft(countdown)}
        </span>
      )}
    </>
  );
}

function absenceOf({ state: { link } }: Props): JSX.Element | null {
  if (link.status === "online") return <p class="hint slow">Waiting for its asker to reply…</p>;
  return link.obstacle ? null : <Unreached link={link} />;
}

/** The pane of one questionnaire: who asks, and its questions or how it ended. */
export function Opened(props: Props): JSX.Element {
  const { state, open } = props;
  const { closing, sheet, box } = open;
  const heading = useFirstFocus<HTMLHeadingElement>();
  const view = closing ? undefined : open.view;
  const row = state.rows?.find(({ id }) => id === open.id);
  const [name, folder] = [row?.asker ?? open.asker?.name, row?.folder ?? open.asker?.cwd].map((text) =>
    cleanLine(text ?? ""),
  );
  const run = row && runOf(row, state.waiting);
  const others = state.waiting.filter(({ id }) => id !== open.id).length;
  return (
    <main class="opened">
      <header>
        <div class="bar">
          <a class="back" href={LIST_LINK} aria-label={`All questions${others > 0 ? `, ${others} more waiting` : ""}`}>
            <Icon name="back" />
            {others > 0 && <b>{others}</b>}
          </a>
          <div class="asker">
            <h1 ref={heading} tabIndex={-1}>
              {name || "An agent"}
            </h1>
            {folder && (
              <p>
                <bdi>{folder}</bdi>
              </p>
            )}
          </div>
          {run && <span class="pill">{run}</span>}
          <Status {...props} view={view} />
        </div>
        {view && sheet && view.tabs.length > 1 && <Tabs tabs={view.tabs} shown={open.boxes.shown(sheet)} />}
      </header>
      <div class="content">
        {view?.timeoutOutcome && (
          <p class="outcome" aria-hidden="true">
            {view.timeoutOutcome}.
          </p>
        )}
        {/* A box that was being typed in stays, so that no key is dropped. */}
        {open.view && sheet && (!closing || box) && (
          <Questionnaire open={open} view={open.view} sheet={sheet} clockOffset={state.link.clockOffset} />
        )}
        {closing ? <Ended state={state} open={open} closing={closing} /> : !sheet && absenceOf(props)}
      </div>
    </main>
  );
}
