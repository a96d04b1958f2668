// What the page and `ask-sidecar web` agree on, besides the protocol itself. Paths are relative to the page.

export const WEB_PATHS = { pair: "pair", socket: "socket", images: "images", push: "push" } as const;

/** The reply to `GET push`. `PUT push` takes the browser's `subscription.toJSON()`, and `DELETE push` ends it. */
export interface PushState {
  /** The `applicationServerKey` to subscribe with, in base64url. */
  publicKey: string;
  /** Of the subscription that the server has for this device. */
  endpoint?: string;
}

/** The JSON in a push. */
export interface WebPush {
  version: 1;
  /** Absent if the push only removes notifications. `ids` are those of the rows, and a test push has none. */
  show?: { tag: string; title: string; body: string; ids: string[] };
  /** The tags of the notifications whose questions have all ended. */
  gone: string[];
}

/** A browser can set no header on a WebSocket, and a proxy logs addresses. So the token is offered as a subprotocol. */
export const SUBPROTOCOL = "ask-sidecar";
export const TOKEN_SUBPROTOCOL_PREFIX = "token.";

/** Why the server closed a page's socket, where trying again as before would not help. */
export const CLOSE_CODES = { unpaired: 4401, screenIdTaken: 4409 } as const;

/** The names in a link's fragment, which reaches no server. */
export const FRAGMENT = { code: "pair", question: "q" } as const;

export const linkTo = (url: string, name: keyof typeof FRAGMENT, value: string): string =>
  `${url}#${new URLSearchParams({ [FRAGMENT[name]]: value })}`;
