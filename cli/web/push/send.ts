// Sends one push. No error holds the endpoint's path, which is the secret part of a subscription.
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { generateRequestDetails, type RequestDetails, type VapidKeys } from "web-push";
import { clip } from "../../../protocol/clean-text.ts";
import { loadSharedSettings } from "../../../protocol/settings/shared.ts";
import type { NotifySettings } from "../../../protocol/settings/shared-schema.ts";
import type { WebPush } from "../../../protocol/web.ts";
import { codeOf, messageOf } from "../../../protocol/wire/errors.ts";
import type { Device } from "../devices.ts";
import { readBody } from "../replies.ts";
import { endpointFault, type PushService, pushServiceAt } from "./services.ts";
import type { PushAddress, PushFault } from "./subscription.ts";

/** Apple refuses a token whose subject is not a public address. This one is the same for every user. */
const SUBJECT = "https://www.npmjs.com/package/pi-ask-sidecar";
/** How long a push service keeps a push for a phone that is off. */
const TTL_SECONDS = 86_400;
/** A service takes 4,096 bytes. That leaves room for the encryption, and for one that relays a push in base64. */
const JSON_BYTES = 2700;
/** Less than the control socket's patience, since a test push is asked for there. */
const REPLY_MS = 8000;
const REASON_BYTES = 1024;
/** Microsoft's service throttles with 406. */
const PASSING_STATUSES = [406, 408, 429];

const SUBSCRIBE_AGAIN =
  "Open the page there and turn notifications on again, or unpair it with `ask-sidecar web --forget ID`.";
export const KEY_IS_DELETED = `The key that the browser subscribed with was deleted. ${SUBSCRIBE_AGAIN}`;

export interface SendFault extends PushFault {
  /** The subscription is over. */
  isEnded?: boolean;
  /** How long the service asks to be left alone. */
  retryAfterMs?: number;
}

/** Shortens the words and the list of ids until they fit. */
function jsonOf(push: WebPush): string {
  for (let length = 1024; ; length = Math.floor(length * 0.75)) {
    const show = push.show && {
      tag: push.show.tag,
      title: clip(push.show.title, length),
      body: clip(push.show.body, length),
      ids: push.show.ids.slice(0, Math.ceil(length / 16)),
    };
    const json = JSON.stringify({ ...push, show });
    if (Buffer.byteLength(json) <= JSON_BYTES || length === 0) return json;
  }
}

/** Unlike the library's own `sendNotification`, this can be aborted, and reaches a service on loopback over http. */
async function post({ endpoint, headers, body }: RequestDetails, stop?: AbortSignal): Promise<IncomingMessage> {
  const url = new URL(endpoint);
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  const sending = request(url, { method: "POST", headers, agent: false, signal: stop }).on("error", () => {});
  const giveUp = (): void => void sending.destroy(Object.assign(new Error("No reply."), { code: "ETIMEDOUT" }));
  const timer = setTimeout(giveUp, REPLY_MS);
  sending.on("close", () => clearTimeout(timer));
  const [response] = await once(sending.end(body), "response");
  return response;
}

/** `Retry-After` is a number of seconds or a date. */
const delayIn = (header = ""): number =>
  /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now() || 0;

async function faultIn(response: IncomingMessage, { name }: PushService): Promise<SendFault | undefined> {
  const { statusCode: status = 0, headers } = response;
  if (status >= 200 && status < 300) return undefined;
  if (status === 404 || status === 410)
    return { text: `${name} has ended the subscription. ${SUBSCRIBE_AGAIN}`, isEnded: true };
  if (status >= 500 || PASSING_STATUSES.includes(status)) {
    const text = `${name} is busy or down (HTTP ${status}). A push is tried again while its question waits.`;
    return { text, mayPass: true, retryAfterMs: delayIn(headers["retry-after"]) };
  }
  // Apple gives its reason in one word, such as `BadJwtToken`.
  const reason = /"reason": ?"(\w{1,40})"/.exec(`${await readBody(response, REASON_BYTES).catch(() => "")}`)?.[1];
  const fix = status < 400 ? "No redirect is followed." : "Check this machine's clock.";
  return { text: `${name} refused a push (HTTP ${status}${reason ? `, ${reason}` : ""}). ${fix} ${SUBSCRIBE_AGAIN}` };
}

interface PushRoute {
  address: PushAddress;
  deviceName: string | undefined;
  notify: NotifySettings;
  key(): Promise<VapidKeys>;
}

/** Resolves with nothing once the service has taken the push. */
export async function sendPush(route: PushRoute, push: WebPush, stop?: AbortSignal): Promise<SendFault | undefined> {
  const { address, deviceName, notify, key } = route;
  const refusal = endpointFault(address.endpoint, notify);
  if (refusal) return { text: refusal };
  const service = pushServiceAt(address.endpoint, deviceName);
  let details: RequestDetails | undefined;
  let response: IncomingMessage | undefined;
  try {
    details = generateRequestDetails(address, jsonOf(push), {
      vapidDetails: { ...(await key()), subject: SUBJECT },
      TTL: TTL_SECONDS,
      urgency: push.show ? "high" : "normal",
      // A removal has the topic of its notification, so it replaces that push if the phone has not fetched it yet.
      topic: service.takesRemovals ? (push.show?.tag ?? push.gone[0]) : undefined,
    });
    response = await post(details, stop);
    return await faultIn(response, service);
  } catch (error) {
    if (!details) return { text: messageOf(error) };
    return { text: `${service.name} can't be reached (${codeOf(error)}). Check the network.`, mayPass: true };
  } finally {
    response?.destroy();
  }
}

/** Its tag is valid base64, as a topic must be. */
const TEST_PUSH: WebPush = {
  version: 1,
  show: { tag: "test", title: "ask-sidecar", body: "This is a test. Pushes reach you.", ids: [] },
  gone: [],
};

export async function sendTestPush(
  { subscription: address, name: deviceName }: Device,
  key: PushRoute["key"],
): Promise<SendFault | undefined> {
  return address && sendPush({ address, deviceName, notify: loadSharedSettings().settings.notify, key }, TEST_PUSH);
}
