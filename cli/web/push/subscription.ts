// What is kept of a browser that takes pushes.
import { ECDH } from "node:crypto";
import { fieldsIn, isRecord } from "../../../protocol/plain-data.ts";

/** The part of a browser's `subscription.toJSON()` that a push needs. */
export interface PushAddress {
  endpoint: string;
  keys: { p256dh: string; auth: string };
}

/** One notification, from when its push is due until the browser has been told that its questions have ended. */
export interface Notice {
  tag: string;
  /** Of its questions that have not ended. */
  ids: string[];
  /** Its words, until the push service has taken them. `hasText` is what `notify.text` was when they were written. */
  unsent?: { title: string; body: string; hasText: boolean };
}

export interface Subscription extends PushAddress {
  notices: Notice[];
}

export interface PushFault {
  /** Sentences for the person, with the fix. */
  text: string;
  /** The push is being tried again. */
  mayPass?: boolean;
}

export const hasUnsent = (subscription: Subscription | undefined): boolean =>
  subscription?.notices.some(({ unsent }) => unsent) ?? false;

const AUTH_BYTES = 16;
const UNCOMPRESSED_POINT_BYTES = 65;

/** Undefined unless it has a web address with no login, and keys that a push can be encrypted for. */
export function pushAddressIn(value: unknown): PushAddress | undefined {
  const { endpoint, keys } = fieldsIn(value);
  const { p256dh, auth } = fieldsIn(keys);
  if (typeof endpoint !== "string" || typeof p256dh !== "string" || typeof auth !== "string") return undefined;
  const [point, secret] = [Buffer.from(p256dh, "base64url"), Buffer.from(auth, "base64url")];
  if (point.length !== UNCOMPRESSED_POINT_BYTES || secret.length < AUTH_BYTES) return undefined;
  try {
    const { protocol, username, password } = new URL(endpoint);
    if (!/^https?:$/.test(protocol) || username || password) return undefined;
    ECDH.convertKey(point, "prime256v1");
    return { endpoint, keys: { p256dh: point.toString("base64url"), auth: secret.toString("base64url") } };
  } catch {
    return undefined;
  }
}

const isNotice = (value: unknown): value is Notice =>
  isRecord(value) && typeof value.tag === "string" && Array.isArray(value.ids);

export function isSubscription(value: unknown): value is Subscription {
  const { notices } = fieldsIn(value);
  return pushAddressIn(value) !== undefined && Array.isArray(notices) && notices.every(isNotice);
}
