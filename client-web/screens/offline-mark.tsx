import type { JSX } from "preact";
import type { ServerLink } from "../link/server-link.ts";
import { Icon } from "../parts/icon.tsx";

export const OfflineMark = ({ word = "Offline" }: { word?: string }): JSX.Element => (
  <span class="pill offline" role="status" title="This page reconnects by itself">
    <span class="spinner" /> {word}
  </span>
);

/** In place of a list or a question that the page has not got yet. A network that hangs looks like connecting. */
export const Unreached = ({ link }: { link: ServerLink }): JSX.Element | null =>
  link.status === "online" ? null : (
    <div class={`empty unreached ${link.status === "offline" ? "slow" : "slower"}`}>
      <span class="emblem warn">
        <Icon name="warning" />
      </span>
      <h2>Your computer can't be reached</h2>
      <p>
        It may be asleep, its service may be stopped, or this device may be off its network. This page keeps trying.
      </p>
    </div>
  );
