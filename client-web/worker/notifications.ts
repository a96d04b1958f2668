// Shows and closes this device's notifications. docs/contributing/web-page.md has each browser's rules for a push.
import { linkTo, type WebPush } from "../../protocol/web.ts";
import type { FromWorker, ShownNotice, ToWorker } from "./messages.ts";
import { openPages, sleep, worker } from "./scope.ts";
import { areTold, forgetTold, noteTold } from "./told-ids.ts";

const LOOK = { icon: "icon-192.png", badge: "badge.png" };
const GONE: ShownNotice = { tag: "gone", title: "No longer waiting", body: "The question has ended.", ids: [] };
/** Firefox looks for a notification three seconds after a push. */
export const GONE_SHOWN_MS = 4000;
/** For a push that a later release sends in another form. */
const UNREADABLE: ShownNotice = { tag: "unreadable", title: "An agent asks", body: "Tap to see what waits.", ids: [] };

/** A notification's `data`. Its own tag may be that of the notification which it replaced. */
type Kept = Pick<ShownNotice, "tag" | "ids"> & { shownAt: number };

/**
 * While it lists notifications, Chromium forgets any that the system has yet to put on screen. That one could then be
 * neither tapped nor closed, so nothing is listed for a moment after one was shown.
 */
let settling: Promise<void> | undefined;
const SETTLING_MS = 500;

async function shownWhere(matches: (kept: Kept) => boolean): Promise<Notification[]> {
  await settling;
  return (await worker.registration.getNotifications()).filter(({ data }) => data && matches(data));
}

async function closeWhere(matches: (kept: Kept) => boolean): Promise<void> {
  for (const notification of await shownWhere(matches)) notification.close();
}

/** A notice of questions that this device has announced before is silent, and takes the earlier one's place. */
async function show({ tag, title, body, ids }: ShownNotice): Promise<void> {
  const overlaps = (kept: Kept): boolean => kept.ids.some((id) => ids.includes(id));
  const [earlier] = await shownWhere(overlaps).catch(() => []);
  const silent = tag === GONE.tag || (await areTold(ids));
  // `silent: false` would force a sound.
  const alerting = silent ? { silent } : { renotify: true };
  const data: Kept = { tag, ids, shownAt: Date.now() };
  await worker.registration.showNotification(title, { ...LOOK, ...alerting, body, tag: earlier?.tag ?? tag, data });
  settling = sleep(SETTLING_MS);
  await noteTold(ids, tag);
  // WebKit replaces nothing by its tag.
  if (earlier) await closeWhere((kept) => kept.tag !== tag && overlaps(kept));
}

/**
 * After a push that leaves no notification, Chromium may show one of its own that no page can close, and Firefox in
 * time ends the subscription. So this one shows until they have looked. Chromium looks when the push's event ends,
 * which is why another event closes it.
 */
async function sayGone(): Promise<void> {
  await show(GONE);
  worker.registration.active?.postMessage({ kind: "closeGoneSoon" } satisfies ToWorker);
}

function pushIn(data: PushMessageData | null): WebPush {
  try {
    const push: WebPush = data?.json();
    if (push.version === 1) return push;
  } catch {
    // Shown below.
  }
  return { version: 1, show: UNREADABLE, gone: [] };
}

export async function takePush(data: PushMessageData | null): Promise<void> {
  const { show: notice, gone } = pushIn(data);
  await forgetTold((_, tag) => gone.includes(tag));
  const hasGone = ({ tag }: Kept): boolean => gone.includes(tag);
  if (notice) {
    // WebKit ends the subscription at the third push that shows nothing, so no failure may come before `show`.
    await closeWhere(hasGone).catch(() => {});
    await show(notice);
    // A push may come after its question has ended. An open page answers with the list.
    for (const page of await openPages()) page.postMessage({ kind: "pushed" } satisfies FromWorker);
    return;
  }
  const staying = await shownWhere((kept) => !hasGone(kept) && kept.tag !== GONE.tag);
  await closeWhere(hasGone);
  const isInView = (await openPages()).some(({ visibilityState }) => visibilityState === "visible");
  if (staying.length === 0 && !isInView) await sayGone();
}

export async function takeMessage(message: ToWorker): Promise<void> {
  switch (message.kind) {
    case "show":
      return (await areTold(message.notice.ids)) ? undefined : show(message.notice);
    case "list": {
      const hasEnded = (id: string): boolean => !message.ids.includes(id);
      await forgetTold(hasEnded);
      // The browser may have ended the worker before it could close this one.
      await closeWhere(({ tag, shownAt }) => tag === GONE.tag && Date.now() - shownAt > GONE_SHOWN_MS);
      // A test push names no question, and stays until the person dismisses it.
      return closeWhere(({ ids }) => ids.length > 0 && ids.every(hasEnded));
    }
    case "closeAll":
      await forgetTold(() => true);
      return closeWhere(() => true);
    case "closeGoneSoon":
      return closeWhere(({ tag }) => tag === GONE.tag);
  }
}

/** An open page is told, and not navigated: a reload would lose a secret or an image that is not yet sent. */
export async function takeTap(notification: Notification): Promise<void> {
  const { ids }: Kept = notification.data;
  notification.close();
  const [page] = await openPages();
  page?.postMessage({ kind: "tapped", ids } satisfies FromWorker);
  const [{ scope }, [id]] = [worker.registration, ids];
  await (page?.focus() ?? worker.clients.openWindow(id && ids.length === 1 ? linkTo(scope, "question", id) : scope));
}
