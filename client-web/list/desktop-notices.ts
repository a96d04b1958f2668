// The browser's own notifications, in the sidecar's words.
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { LIST_LINK, questionLink } from "../state/route.ts";

let isRefused = false;

/** Android has the class, and throws on its use. With a mouse, it passes for a desktop. */
function tryNotice(title: string, options?: NotificationOptions): Notification | undefined {
  try {
    return new Notification(title, options);
  } catch {
    isRefused = true;
    return undefined;
  }
}

// Without permission this shows nothing, and it tells whether permission is worth asking for.
if (window.Notification?.permission === "default") tryNotice("");

/** Plain HTTP has none. A phone drops its connection in the background, and allows a page none of its own. */
export const noticePermission = (): NotificationPermission | undefined =>
  "Notification" in window &&
  !isRefused &&
  isSecureContext &&
  matchMedia("(any-pointer: fine), (pointer: none)").matches
    ? Notification.permission
    : undefined;

/** Those that arrive together become one, which replaces the last. */
export function tellOfArrivals(arrivals: Waiting[]): void {
  const [first, ...others] = arrivals.filter(({ notification }) => notification);
  if (!first?.notification || document.hasFocus() || noticePermission() !== "granted") return;
  const { title, body } = first.notification;
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  const options = { body: body + more, icon: "icon.svg", tag: "ask-sidecar", renotify: true };
  const notice = tryNotice(title, options);
  notice?.addEventListener("click", () => {
    location.hash = others.length > 0 ? LIST_LINK : questionLink(first.id);
    focus();
    notice.close();
  });
}
