import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { cleanLine } from "../../protocol/clean-text.ts";
import { PENDING_MARK, timeLeft } from "../../protocol/result/waiting-words.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { useFirstFocus } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { Questionnaire } from "../questionnaire/questionnaire.tsx";
import { Tabs } from "../questionnaire/tabs.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import type { PageState } from "../state/page-state.ts";
import { LIST_LINK } from "../state/route.ts";
import { Ended } from "./ended.tsx";
import { OfflineMark } from "./offline-mark.tsx";

interface Props {
  state: PageState;
  open: OpenQuestionnaire;
}

function statusOf({ state, open }: Props, view: View | undefined): ComponentChildren {
  if (state.link.status === "offline") return <OfflineMark />;
  if (!view) return undefined;
  if (!open.isConnected) return <OfflineMark word="Reconnecting" />;
  if (view.pending) return <span class="pill">{PENDING_MARK}</span>;
  return (
    view.countdown && (
      <span class={`pill ${view.countdown.paused ? "" : "urgent"}`} role="timer">
        <Icon name="clock" /> {timeLeft(view.countdown)}
      </span>
    )
  );
}

function contentOf({ state, open }: Props, view: View | undefined): ComponentChildren {
  if (open.closing) return <Ended state={state} open={open} closing={open.closing} />;
  if (view?.questions) return <Questionnaire open={open} view={view} questions={view.questions} />;
  if (view)
    return (
      <Alert>This asker runs an older pi-ask-sidecar. Answer on its own screen, then update and restart it.</Alert>
    );
  return (
    <p class="hint slow">
      {state.link.status === "offline"
        ? "This question opens when the connection is back."
        : "Waiting for its asker to reply…"}
    </p>
  );
}

/** The pane of one questionnaire: who asks, and its questions or how it ended. */
export function Opened(props: Props): JSX.Element {
  const { state, open } = props;
  const heading = useFirstFocus<HTMLHeadingElement>();
  const view = open.closing ? undefined : open.view;
  const row = state.rows?.find(({ id }) => id === open.id);
  const past = state.recent.find(({ id }) => id === open.id)?.asker;
  // One that was withdrawn is soon in neither list.
  const lastRow = useRef(row);
  if (row || lastRow.current?.id !== open.id) lastRow.current = row;
  const [name, folder] = [lastRow.current?.asker ?? past?.name, lastRow.current?.folder ?? past?.cwd].map((text) =>
    cleanLine(text ?? ""),
  );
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
          {statusOf(props, view)}
        </div>
        {view && view.tabs.length > 1 && <Tabs tabs={view.tabs} />}
      </header>
      <div class="content">
        {view?.timeoutOutcome && (
          <p class="outcome" aria-hidden="true">
            {view.timeoutOutcome}.
          </p>
        )}
        {contentOf(props, view)}
      </div>
    </main>
  );
}
