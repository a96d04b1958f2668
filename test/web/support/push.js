// Web Push in real Chromium. Only the browser's link to its push service is replaced, by the local service.
import { until } from "../../support/until.js";

/** Runs in the page. The subscription lives outside it, and so outlasts a reload. */
function useLocalSubscriptions() {
  if (!window.PushManager) return;
  const asSubscription = (found) =>
    found && {
      endpoint: found.json.endpoint,
      options: { applicationServerKey: Uint8Array.from(found.key).buffer },
      toJSON: () => found.json,
      unsubscribe: () => localPush("unsubscribe"),
    };
  PushManager.prototype.getSubscription = async () => asSubscription(await localPush("get"));
  window.subscribeLocally = async ({ applicationServerKey }) =>
    asSubscription(await localPush("subscribe", [...applicationServerKey], window.event?.type === "click"));
}

/** Runs in the worker. Chromium forgets a notification that is on its way to the screen when a test lists them. */
function keepListingApart() {
  let last = Promise.resolve();
  self.everShown = [];
  for (const name of ["showNotification", "getNotifications"]) {
    const real = registration[name].bind(registration);
    registration[name] = (...args) => {
      if (name === "showNotification") everShown.push({ title: args[0], silent: args[1].silent });
      last = last.catch(() => {}).then(() => real(...args));
      return last;
    };
  }
}

/**
 * Call this before the page loads. `subscription` is the browser's, as `{json, key, wasInTap}`, or null. `deliver`
 * hands a push's text to the service worker, and `shown` lists the worker's notifications.
 */
export async function connectPushService(page, service) {
  const context = page.context();
  const device = { subscription: null };
  await context.exposeFunction("localPush", async (action, key, wasInTap) => {
    if (action === "subscribe")
      device.subscription ??= { json: await service.subscribe(Buffer.from(key).toString("base64url")), key, wasInTap };
    if (action === "unsubscribe" && device.subscription) {
      service.expire(device.subscription.json);
      device.subscription = null;
    }
    return device.subscription;
  });
  await context.addInitScript(useLocalSubscriptions);

  // The session needs a tab that stays open.
  const session = await context.newCDPSession(await context.newPage());
  await page.bringToFront();
  let registration;
  session.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => {
    registration = registrations.at(-1) ?? registration;
  });
  await session.send("ServiceWorker.enable");
  const starting = context.waitForEvent("serviceworker").then(async (worker) => {
    await worker.evaluate(keepListingApart);
    return worker;
  });
  const inWorker = async (run) => (await starting).evaluate(run);

  return Object.assign(device, {
    async deliver(data) {
      const { registrationId, scopeURL } = await until(() => registration);
      await session.send("ServiceWorker.deliverPushMessage", {
        origin: new URL(scopeURL).origin,
        registrationId,
        data,
      });
    },
    lastShown: () => inWorker(() => everShown.at(-1)),
    shown: () =>
      inWorker(async () =>
        (await registration.getNotifications()).map(({ title, body, silent }) => ({ title, body, silent })),
      ),
    /**
     * Headless Chromium has no desktop to click on, and a made-up event may not move the focus or open a window. This
     * resolves with "focus", or with the address of the window that the worker would open.
     */
    tap: () =>
      inWorker(async () => {
        const [notification] = await registration.getNotifications();
        return new Promise((resolve) => {
          WindowClient.prototype.focus = async () => resolve("focus");
          clients.openWindow = async (url) => resolve(url);
          dispatchEvent(
            Object.assign(new NotificationEvent("notificationclick", { notification }), { waitUntil() {} }),
          );
        });
      }),
  });
}
