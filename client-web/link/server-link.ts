import { PROTOCOL_VERSION } from "../../protocol/constants.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { CLOSE_CODES, WEB_PATHS } from "../../protocol/web.ts";
import { forgetToken, post, ServerRefusal, savedToken } from "./pairing.ts";
import { type Notifications, openSocket, type PageSocket } from "./socket.ts";
import { newerBuild } from "./upgrade.ts";

const RETRY_MS = { first: 200, longest: 2000 };
const PING_EVERY_MS = 5000;
const SILENCE_MS = 10_000;
/** A short wait for a ping after waking. A socket may be dead yet look open, and the person is about to use it. */
const SILENCE_ON_WAKING_MS = 2000;
const SCREEN_KEY = "ask-sidecar screen";

export type LinkStatus = "connecting" | "online" | "offline" | "unpaired";

/** This tab's id, with which it gets its place back after a reload. Plain HTTP has no `randomUUID`. */
export function screenId(): string {
  const id = sessionStorage.getItem(SCREEN_KEY) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(SCREEN_KEY, id);
  return id;
}

function closeIfSilent(socket: PageSocket, reply: Promise<unknown>, milliseconds: number): void {
  const silence = setTimeout(socket.close, milliseconds);
  void reply.catch(() => {}).then(() => clearTimeout(silence));
}

/** Keeps the page connected to `ask-sidecar web`, for as long as it is paired. */
export class ServerLink {
  status: LinkStatus = "connecting";
  /** Why no socket gets through to a server that is up, with the fix. */
  obstacle: string | undefined;
  /** How many milliseconds the server's clock is ahead of this device's. */
  clockOffset = 0;
  /** The server's build, if it is not this page's. */
  newerBuild: string | undefined;
  readonly #notifications: Notifications;
  readonly #onStatus: () => void;
  readonly #onUpgrade: () => void;
  #socket: PageSocket | undefined;
  #heardAt = 0;
  #retry: number | undefined;
  #pause = RETRY_MS.first;
  /** Whether the server has replied over HTTP since a socket last got through. */
  #isServerUp = false;

  constructor(notifications: Notifications, onStatus: () => void, onUpgrade: () => void) {
    this.#notifications = notifications;
    this.#onStatus = onStatus;
    this.#onUpgrade = onUpgrade;
    setInterval(() => this.#check(SILENCE_MS), PING_EVERY_MS);
    const wake = (): void => (this.status === "offline" ? this.connect() : this.#check(SILENCE_ON_WAKING_MS));
    addEventListener("online", wake);
    addEventListener("offline", wake);
    document.addEventListener("visibilitychange", () => document.hidden || wake());
    // Another tab has paired.
    addEventListener("storage", () => this.status === "unpaired" && this.connect());
  }

  /** Undefined unless the page is online. */
  get socket(): PageSocket | undefined {
    return this.status === "online" ? this.#socket : undefined;
  }

  hear(): void {
    this.#heardAt = Date.now();
  }

  /** Estimates a countdown while the page is offline. The real countdown goes on, and input here can't pause it. */
  reckoned<Timed extends Pick<Waiting, "countdown">>(timed: Timed): Timed {
    if (!timed.countdown || this.status !== "offline") return timed;
    const seconds = Math.max(0, timed.countdown.seconds - Math.floor((Date.now() - this.#heardAt) / 1000));
    return { ...timed, countdown: { seconds, paused: false } };
  }

  connect(): void {
    clearTimeout(this.#retry);
    const [token, earlier] = [savedToken(), this.#socket];
    this.#socket = token === undefined ? undefined : openSocket(token, this.#notifications);
    earlier?.close();
    if (this.#socket && token !== undefined) void this.#follow(this.#socket, token);
    else this.#report("unpaired");
  }

  async #follow(socket: PageSocket, token: string): Promise<void> {
    if (this.status !== "offline") this.#report("connecting");
    const wasServerUp = this.#isServerUp;
    const initialized = socket.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      client: { name: "ask-sidecar page" },
      presents: "view",
      showsAllQuestions: true,
      editsAnswers: true,
      attachesImages: true,
      listsWaiting: true,
      screenId: screenId(),
    });
    closeIfSilent(socket, initialized, SILENCE_MS);
    initialized.then(({ now = Date.now() }) => {
      this.clockOffset = now - Date.now();
      [this.#pause, this.#isServerUp, this.obstacle] = [RETRY_MS.first, false, undefined];
      this.#report("online");
    }, socket.close);
    // A newer server may also refuse this page.
    void Promise.allSettled([initialized]).then(() => this.#findUpgrade(socket));
    const code = await socket.closed;
    if (socket !== this.#socket) return;
    // A duplicate of this tab has taken its id, so make a new one.
    if (code === CLOSE_CODES.screenIdTaken) sessionStorage.removeItem(SCREEN_KEY);
    if (code === CLOSE_CODES.unpaired) forgetToken(token);
    if (savedToken() === undefined) return this.#report("unpaired");
    this.#report("offline");
    if (!socket.hasOpened()) void this.#findObstacle(wasServerUp);
    this.#retry = setTimeout(() => this.connect(), this.#pause);
    this.#pause = Math.min(this.#pause * 2, RETRY_MS.longest);
  }

  /**
   * A browser does not say why a socket failed, so this asks over HTTP. The server may have started only just now.
   * The proxy is blamed, by a POST, only for a socket that failed after the server had replied.
   */
  async #findObstacle(wasServerUp: boolean): Promise<void> {
    const request = { method: wasServerUp ? "POST" : "GET", signal: AbortSignal.timeout(SILENCE_MS) };
    const reply = await post(WEB_PATHS.socket, request).catch((error: unknown) => error);
    if (this.status !== "offline") return;
    const refusal = reply instanceof ServerRefusal ? reply.message : undefined;
    const obstacle = wasServerUp ? refusal : undefined;
    this.#isServerUp = refusal !== undefined;
    if (obstacle === this.obstacle) return;
    this.obstacle = obstacle;
    this.#onStatus();
  }

  async #findUpgrade(socket: PageSocket): Promise<void> {
    if (!socket.hasOpened()) return;
    this.newerBuild = await newerBuild();
    if (this.newerBuild) this.#onUpgrade();
  }

  #check(milliseconds: number): void {
    const { socket } = this;
    if (socket)
      closeIfSilent(
        socket,
        socket.request("ping", {}).then(() => this.hear()),
        milliseconds,
      );
  }

  #report(status: LinkStatus): void {
    if (status === this.status) return;
    this.status = status;
    this.#onStatus();
  }
}
