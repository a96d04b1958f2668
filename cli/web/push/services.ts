// The push services that a browser may name. Any other address would let a paired browser aim this machine's requests.
import type { NotifySettings } from "../../../protocol/settings/shared-schema.ts";

export interface PushService {
  name: string;
  /** Whether its browsers take a push that shows no notification, and stay subscribed. */
  takesRemovals: boolean;
}

/**
 * Chromium takes such a push freely while the page or another of its notifications is in view. Otherwise it spends a
 * small daily budget, and past that it shows a silent note of its own. WebKit unsubscribes at the third such push.
 * Firefox unsubscribes after at most 16 of them with no visit to the page.
 */
const PUSH_SERVICES: (PushService & { host: RegExp })[] = [
  // Chrome's test channels use the second host.
  { name: "Google's push service", host: /^(fcm\.googleapis|jmt17\.google)\.com$/, takesRemovals: true },
  { name: "Microsoft's push service", host: /^([\w-]+\.)+notify\.windows\.com$/, takesRemovals: true },
  { name: "Apple's push service", host: /^([\w-]+\.)+push\.apple\.com$/, takesRemovals: false },
  { name: "Mozilla's push service", host: /^updates\.push\.services\.mozilla\.com$/, takesRemovals: false },
];

/** The names of the devices that run WebKit or Firefox, for a service that is not in the table. */
const STRICT_DEVICE = /Safari|Firefox|iPhone|iPad/;

const knownAt = ({ protocol, host }: URL): PushService | undefined =>
  PUSH_SERVICES.find((service) => protocol === "https:" && service.host.test(host));

export function pushServiceAt(endpoint: string, deviceName = ""): PushService {
  const url = new URL(endpoint);
  return knownAt(url) ?? { name: url.host, takesRemovals: !STRICT_DEVICE.test(deviceName) };
}

/** Why no push may go to this endpoint, with the fix. */
export function endpointFault(endpoint: string, { pushService = "" }: NotifySettings): string | undefined {
  const url = new URL(endpoint);
  if (knownAt(url) || (URL.canParse(pushService) && new URL(pushService).origin === url.origin)) return undefined;
  return (
    `${url.origin} is not the push service of Google, Apple, Mozilla or Microsoft. ` +
    "If it is your own, name it in the setting notify.pushService."
  );
}
