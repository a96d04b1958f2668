import type { JSX } from "preact";
import { Alert } from "../parts/alert.tsx";
import { Icon } from "../parts/icon.tsx";
import { RichLine } from "../parts/rich-text.tsx";
import type { PageState } from "../state/page-state.ts";

export function Unpaired({ pairing }: Pick<PageState, "pairing">): JSX.Element {
  if (pairing?.kind === "running") {
    return (
      <main class="centred">
        <span class="spinner" />
        <h1>Pairing…</h1>
      </main>
    );
  }
  return (
    <main class="centred">
      <span class="emblem">
        <Icon name="lock" />
      </span>
      <h1>Pair this browser</h1>
      {pairing && (
        <Alert role="alert" tone="danger">
          <RichLine text={pairing.message} />
        </Alert>
      )}
      <p>Whoever answers here can instruct your agents, so only a paired browser sees their questions.</p>
      <ol class="card steps">
        <li>
          On the agents' computer, run <code>ask-sidecar web</code>, or <code>/ask-user web</code> in pi.
        </li>
        <li>Open the link that it prints, or scan its QR code. Each works once, within ten minutes.</li>
      </ol>
    </main>
  );
}
