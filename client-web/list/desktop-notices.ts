// The browser's own notifications, in the sidecar's words.
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { LIST_LINK, questionLink } from "../state/route.ts";

let isRefused = false;

/**
 * Android has `Notification`, but its constructor throws. With a mouse attached, nothing else tells Android from a
 * desktop.
 */
function tryNotice(title: string, options?: NotificationOptions): Notification | undefined {
  try {
    return new Notification(title, options);
  } catch {
    isRefused = true;
    return undefined;
  }
}

// Try the constructor before offering to ask for permission. Without permission, this shows nothing.
if (window.Notification?.permission === "default") tryNotice("");

/**
 * Undefined where the page can't notify: over plain HTTP, and on a phone, which forbids it and disconnects a background
 * page.
 */
export const noticePermission = (): NotificationPermission | undefined =>
  "Notification" in window &&
  !isRefused &&
  isSecureContext &&
  matchMedia("(any-pointer: fine), (pointer: none)").matches
    ? Notification.permission
    : undefined;

/** Shows one notification for all the questions that arrive together. It replaces the previous notification. */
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
