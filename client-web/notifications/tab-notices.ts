// The notifications that an open tab shows at once on a desktop, in the sidecar's words.
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import type { ShownNotice } from "../worker/messages.ts";

let isRefused = false;
let shown: { notification: Notification; ids: string[] } | undefined;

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

/** False over plain HTTP, and on a phone, which forbids it and disconnects a background page. */
export const canTabNotify = (): boolean =>
  "Notification" in window &&
  !isRefused &&
  isSecureContext &&
  matchMedia("(any-pointer: fine), (pointer: none)").matches;

/** One notice for all the questions that arrive together. */
export function noticeOfArrivals(arrivals: Waiting[]): ShownNotice | undefined {
  const news = arrivals.filter(({ notification }) => notification);
  const [first] = news;
  if (!first?.notification) return undefined;
  const { title, body } = first.notification;
  const more = news.length > 1 ? ` (and ${news.length - 1} more)` : "";
  return { tag: `tab ${first.id}`, title, body: body + more, ids: news.map(({ id }) => id) };
}

/** For a browser that gets no pushes. The notification replaces the previous one. */
export function showInTab({ title, body, ids }: ShownNotice, onTap: (ids: string[]) => void): void {
  const options = { body, icon: "icon.svg", tag: "ask-sidecar", renotify: true };
  const notification = tryNotice(title, options);
  shown = notification && { notification, ids };
  notification?.addEventListener("click", () => {
    onTap(ids);
    focus();
    notification.close();
  });
}

export function closeInTabUnless(waitingIds: string[]): void {
  if (!shown?.ids.some((id) => waitingIds.includes(id))) shown?.notification.close();
}
