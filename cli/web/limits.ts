// The defaults and bounds of `ask-sidecar web`. docs/contributing/web-page.md lists them.

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 8275;

export const WEB_LIMITS = {
  codeMinutes: 10,
  /** Links that may be open at once, each with its short code. */
  openCodes: 16,
  wrongCodesInAMinute: 20,
  pairingBytes: 1024,
  subscriptionBytes: 4096,
  devices: 64,
  /** Half of the screens that a sidecar accepts, since each page is a screen of every sidecar. */
  pages: 32,
  /** Connections that have shown no token. */
  anonymousConnections: 128,
  anonymousMs: 15_000,
  uploads: 8,
  stalledUploadMs: 30_000,
  /** A page is dropped within this time of its last reply to a ping. */
  silentPageMs: 20_000,
  /** How many different proxy faults are printed in the terminal. Any website can cause such a fault. */
  proxyFaults: 8,
  pastAnswers: 20,
} as const;

/** Node would wake an idle server every 30 s to look for stalled requests. Those have time limits of their own here. */
export const HTTP_OPTIONS = { connectionsCheckingInterval: 2 ** 31 - 1 };
