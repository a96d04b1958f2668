// The browser's own notifications, in the sidecar's words.
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { LIST_LINK, questionLink } from "./route.ts";

/** Plain HTTP has none. A phone drops its connection in the background, and allows a page none of its own. */
export const noticePermission = (): NotificationPermission | undefined =>
  "Notification" in window && isSecureContext && matchMedia("(any-pointer: fine), (pointer: none)").matches
    ? Notification.permission
    : undefined;

/** Those that arrive together become one, which replaces the last. */
export function tellOfArrivals(arrivals: Waiting[]): void {
  const [first, ...others] = arrivals.filter(({ notification }) => notification);
  if (!first?.notification || document.hasFocus() || noticePermission() !== "granted") return;
  const { title, body } = first.notification;
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  const options = { body: body + more, icon: "icon.svg", tag: "ask-sidecar", renotify: true };
  const notice = new Notification(title, options);
  notice.onclick = () => {
    location.hash = others.length > 0 ? LIST_LINK : questionLink(first.id);
    focus();
    notice.close();
  };
}
