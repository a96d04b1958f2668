import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { needsHomeScreen } from "../notifications/home-screen.ts";
import { Alert } from "../parts/alert.tsx";
import { Icon } from "../parts/icon.tsx";
import { RichLine } from "../parts/rich-text.tsx";
import type { PageState } from "../state/page-state.ts";

/** It stays while a typed code is tried, so that a typing error can be mended with the keyboard still open. */
function CodeForm({ state }: { state: PageState }): JSX.Element {
  const { pairing } = state;
  const [text, setText] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    void state.pairTyped(text);
  };
  return (
    <form class="code-form" onSubmit={submit}>
      <label for="code">Code or link</label>
      <div class="text-box">
        <input
          id="code"
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          autocomplete="off"
          autocapitalize="none"
          // In lower case, Preact would set the boolean property, for which "off" is true.
          autoCorrect="off"
          spellcheck={false}
          enterkeyhint="go"
        />
      </div>
      <button type="submit" class="button primary">
        {pairing?.kind === "typed" && <span class="spinner" />} Pair
      </button>
      {pairing?.kind === "failed" && (
        <Alert role="alert" tone="danger">
          <RichLine text={pairing.message} />
        </Alert>
      )}
    </form>
  );
}

export function Unpaired({ state }: { state: PageState }): JSX.Element {
  if (state.pairing?.kind === "linked") {
    return (
      <main class="centred">
        <span class="spinner" />
        <h1>Pairing…</h1>
      </main>
    );
  }
  return (
    <main class="centred unpaired">
      <span class="emblem">
        <Icon name="lock" />
      </span>
      <h1>Pair this browser</h1>
      <p>Whoever answers here can instruct your agents, so only a paired browser sees their questions.</p>
      <CodeForm state={state} />
      <ol class="card steps">
        <li>
          On the agents' computer, run <code>ask-sidecar web</code>, or <code>/ask-user web</code> in pi.
        </li>
        <li>Type the code that it prints, open its link, or scan its QR code. Each works once, within ten minutes.</li>
      </ol>
      {needsHomeScreen && (
        <p>
          For notifications, first tap <b>Share</b>, then <b>Add to Home Screen</b>, and type the code there.
        </p>
      )}
    </main>
  );
}
