import type { JSX } from "preact";
import { useTapGuard } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { needsHomeScreen } from "./home-screen.ts";
import type { NotifyMe } from "./notify-me.ts";

interface Props {
  notifyMe: NotifyMe;
}

/** In the list's header, unless the invitation shows. */
export function NotifyButton({ notifyMe }: Props): JSX.Element | null {
  const { status, invites } = notifyMe;
  // A double tap must not turn them on and off again.
  const guard = useTapGuard(status);
  if (status === "unavailable" || invites) return null;
  const isOn = status === "on";
  return (
    <button
      type="button"
      class={`action notify ${isOn ? `on ${guard}` : ""}`}
      title={isOn ? "Turn notifications off" : undefined}
      aria-label={isOn ? "Notifying. Turn notifications off" : undefined}
      onClick={() => (isOn ? notifyMe.turnOff() : notifyMe.turnOn())}
    >
      {status === "subscribing" ? <span class="spinner" /> : <Icon name="bell" />}
      <span>{isOn ? "Notifying" : "Notify me"}</span>
    </button>
  );
}

const HomeScreenSteps = (): JSX.Element => (
  <>
    <p>An iPhone or iPad notifies only from its Home Screen.</p>
    <ol class="steps">
      <li>
        Tap <b>Share</b>, then <b>Add to Home Screen</b>.
      </li>
      <li>
        Open <b>Questions</b> there. It must be paired too, with the code that your computer shows.{" "}
        <code>ask-sidecar web</code> prints a new one.
      </li>
      <li>
        Type the code, then tap <b>Notify me</b>.
      </li>
    </ol>
  </>
);

export function NotifyInvitation({ notifyMe }: Props): JSX.Element {
  return (
    <section class="invitation" aria-labelledby="invitation">
      <h2 id="invitation">Know when an agent asks</h2>
      {needsHomeScreen ? (
        <HomeScreenSteps />
      ) : (
        <p>Get a notification when a question is left waiting, even while this page is closed.</p>
      )}
      <div class="buttons">
        {!needsHomeScreen && (
          <button type="button" class="button primary" onClick={() => notifyMe.turnOn()}>
            {notifyMe.status === "subscribing" ? <span class="spinner" /> : <Icon name="bell" />} Notify me
          </button>
        )}
        <button type="button" class="button" onClick={() => notifyMe.turnOff()}>
          Not now
        </button>
      </div>
    </section>
  );
}
