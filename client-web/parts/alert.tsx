import type { ComponentChildren, JSX } from "preact";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  icon?: IconName;
  /** An `alert` is read out at once. */
  role?: "alert" | "status";
  tone?: "warn" | "danger" | "quiet";
  children: ComponentChildren;
}

/** One sentence that the person should not miss. */
export const Alert = ({ icon = "warning", role, tone = "warn", children }: Props): JSX.Element => (
  <div class={`alert ${tone}`} role={role}>
    <Icon name={icon} />
    <div>{children}</div>
  </div>
);
