import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Alert } from "../parts/alert.tsx";
import { RichLine } from "../parts/rich-text.tsx";
import type { PageState } from "../state/page-state.ts";
import { Inbox } from "./inbox.tsx";
import { Opened } from "./opened.tsx";
import { Unpaired } from "./unpaired.tsx";

export function App({ state }: { state: PageState }): JSX.Element {
  const { link, pairing, open, waiting, warnings } = state;
  useLayoutEffect(() => {
    document.title = `${waiting.length > 0 ? `(${waiting.length}) ` : ""}Questions`;
  }, [waiting.length]);
  if (link.status === "unpaired" || pairing?.kind === "linked") return <Unpaired state={state} />;
  return (
    <div class={`app ${open ? "has-open" : ""}`}>
      <Inbox state={state} />
      {open && <Opened key={open.log.name} state={state} open={open} />}
      <div class="warnings" role="status">
        {link.obstacle && (
          <Alert tone="danger">
            <RichLine text={link.obstacle} />
          </Alert>
        )}
        {warnings.map((warning) => (
          <Alert key={warning}>
            {warning}{" "}
            <button type="button" class="link" onClick={() => state.warn({ message: warning, isOver: true })}>
              Dismiss
            </button>
          </Alert>
        ))}
      </div>
    </div>
  );
}
