// What the page and its service worker agree on.
import type { WebPush } from "../../protocol/web.ts";

export type ShownNotice = NonNullable<WebPush["show"]>;

export type ToWorker =
  | { kind: "show"; notice: ShownNotice }
  /** The ids of all that waits. */
  | { kind: "list"; ids: string[] }
  | { kind: "closeAll" }
  /** From the worker itself. See `sayGone`. */
  | { kind: "closeGoneSoon" };

export type FromWorker = { kind: "pushed" } | { kind: "tapped"; ids: string[] };

export const FILES_CACHE_PREFIX = "ask-sidecar files ";
