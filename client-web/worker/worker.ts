// The page's service worker. It has no token, and never sees an answer.
import type { ToWorker } from "./messages.ts";
import { GONE_SHOWN_MS, takeMessage, takePush, takeTap } from "./notifications.ts";
import { deleteOtherBuilds, responseTo, saveFiles } from "./saved-files.ts";
import { sleep, worker } from "./scope.ts";

let lastTurn: Promise<void> = Promise.resolve();

/** A tab and a push may announce one question at the same moment, and the second must see what the first did. */
function inTurn(task: () => Promise<void>): Promise<void> {
  lastTurn = lastTurn.then(task, task);
  return lastTurn;
}

worker.addEventListener("install", (event) => event.waitUntil(saveFiles().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(deleteOtherBuilds()));
worker.addEventListener("fetch", (event) => {
  const response = responseTo(event.request);
  if (response) event.respondWith(response);
});
worker.addEventListener("push", (event) => event.waitUntil(inTurn(() => takePush(event.data))));
worker.addEventListener("notificationclick", (event) => event.waitUntil(takeTap(event.notification)));
worker.addEventListener("message", (event) => {
  const message: ToWorker = event.data;
  const take = (): Promise<void> => inTurn(() => takeMessage(message));
  const isLater = message.kind === "closeGoneSoon";
  event.waitUntil(isLater ? sleep(GONE_SHOWN_MS).then(take) : take());
});
