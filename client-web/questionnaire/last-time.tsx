import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { lastTimeLine } from "../../protocol/result/waiting-words.ts";
import type { LastTime } from "../../protocol/schemas/view.ts";
import { Icon } from "../parts/icon.tsx";

export function LastTimeLine({ lastTime, clockOffset }: { lastTime: LastTime; clockOffset: number }): JSX.Element {
  // The age is not updated, since longer words could wrap and move the options.
  const [now] = useState(Date.now() + clockOffset);
  return (
    <p class="last-time">
      <Icon name="clock" /> <span>{lastTimeLine(lastTime, now)}</span>
    </p>
  );
}
