// What the page and `ask-sidecar web` agree on, besides the protocol itself. Paths are relative to the page.

export const WEB_PATHS = { pair: "pair", socket: "socket", images: "images" } as const;

/** A browser can set no header on a WebSocket, and a proxy logs addresses. So the token is offered as a subprotocol. */
export const SUBPROTOCOL = "ask-sidecar";
export const TOKEN_SUBPROTOCOL_PREFIX = "token.";

/** Why the server closed a page's socket, where trying again as before would not help. */
export const CLOSE_CODES = { unpaired: 4401, screenIdTaken: 4409 } as const;

/** The names in a link's fragment, which reaches no server. */
export const FRAGMENT = { code: "pair", question: "q" } as const;

export const linkTo = (url: string, name: keyof typeof FRAGMENT, value: string): string =>
  `${url}#${new URLSearchParams({ [FRAGMENT[name]]: value })}`;
