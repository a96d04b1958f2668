// The private socket of the one `ask-sidecar web` of a state folder. A second run speaks HTTP to the first there.

import { once } from "node:events";
import { existsSync, type FSWatcher, mkdirSync, rmSync, statSync, watch } from "node:fs";
import { createServer, type IncomingMessage, request, type Server } from "node:http";
import { basename, dirname } from "node:path";
import { json } from "node:stream/consumers";
import { isRecord } from "../../protocol/plain-data.ts";
import { whileClaimed } from "../../protocol/state-folder/claims.ts";
import { digest, FIX_THE_FOLDER, stateDirectory } from "../../protocol/state-folder/folders.ts";
import { PRIVATE_FOLDER } from "../../protocol/state-folder/stored-file.ts";
import { webDirectory } from "../../protocol/state-folder/web-announcement.ts";
import { codeOf, isNobodyListening, messageOf } from "../../protocol/wire/errors.ts";
import { isLive } from "../../protocol/wire/is-live.ts";
import {
  folderFault,
  privacyFault,
  removeEmptySocketFolder,
  socketIn,
  USES_PIPES,
} from "../../protocol/wire/socket-paths.ts";
import { complain, withFolderFix } from "../exit.ts";
import { HTTP_OPTIONS } from "./limits.ts";
import { failedReply, jsonReply, sendReply } from "./replies.ts";

/** The running one may itself be starting. */
const REPLY_MS = 10_000;
/** Lets an `rm -r` finish. */
const SETTLE_MS = 100;

export type ControlRequest = "link" | "forget";

const controlPath = (): string => socketIn(webDirectory(), "control", `web-${digest(webDirectory()).slice(0, 16)}`);

const inodeOf = (path: string): number | undefined =>
  USES_PIPES ? undefined : statSync(path, { throwIfNoEntry: false })?.ino;

function checkPrivacy(): void {
  const path = controlPath();
  const fault =
    (existsSync(webDirectory()) && folderFault(webDirectory())) || (existsSync(dirname(path)) && privacyFault(path));
  if (fault) throw new Error(`${fault}. ${FIX_THE_FOLDER}`);
}

/** Resolves with the running server's reply, or with nothing if none runs. */
export async function askRunningServer(what: ControlRequest): Promise<Record<string, unknown> | undefined> {
  checkPrivacy();
  const signal = AbortSignal.timeout(REPLY_MS);
  try {
    const asking = request({ socketPath: controlPath(), method: "POST", path: `/${what}`, agent: false, signal });
    const [response] = (await once(asking.end(), "response")) as [IncomingMessage];
    const reply = await json(response);
    if (response.statusCode === 200 && isRecord(reply)) return reply;
    throw new Error(isRecord(reply) ? `${reply.message}` : "The server that runs is of another release. Restart it.");
  } catch (error) {
    if (signal.aborted) throw new Error("`ask-sidecar web` is running and does not reply. Continue it, or end it.");
    // One that hangs up is quitting.
    if (isNobodyListening(error) || ["ECONNRESET", "EPIPE"].includes(codeOf(error) ?? "")) return undefined;
    throw new Error(withFolderFix(error));
  }
}

interface ControlListener {
  /** Resolves with nothing if this server is not going to run. */
  reply(what: ControlRequest): Promise<object | undefined>;
  /** Its folder had been deleted. */
  restored(): Promise<void>;
  /** Another server started while its folder was gone. */
  displaced(): void;
}

/** Whoever listens here is the server of this state folder. */
export class ControlSocket {
  readonly #listener: ControlListener;
  readonly #server: Server;
  #watchers: FSWatcher[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** Of the file that it listens at. Another server's may have taken its place. */
  #inode: number | undefined;
  #isClosed = false;

  constructor(listener: ControlListener) {
    this.#listener = listener;
    this.#server = createServer(HTTP_OPTIONS, async (asked, response) => {
      const what = (["link", "forget"] as const).find((each) => asked.url === `/${each}`);
      const outcome = what
        ? listener.reply(what)
        : Promise.reject(new Error("The server that runs is older. Restart it."));
      const reply = await outcome.then((value) => value && jsonReply(200, value), failedReply);
      if (reply) sendReply(asked, response, reply);
      else response.destroy();
    }).on("error", () => {});
  }

  /** Resolves with false if another server has it. */
  async claim(): Promise<boolean> {
    const path = controlPath();
    checkPrivacy();
    try {
      // Two runs that both found a dead socket would otherwise each delete the other's new one.
      return await whileClaimed("web", async () => {
        if (await isLive(path)) return false;
        // Node deletes whatever has the path when it closes a server, so that comes first.
        if (this.#server.listening) this.#server.close();
        if (!USES_PIPES) mkdirSync(dirname(path), PRIVATE_FOLDER);
        if (!USES_PIPES) rmSync(path, { force: true });
        await once(this.#server.listen(path), "listening");
        this.#inode = inodeOf(path);
        this.#watch();
        return true;
      });
    } catch (error) {
      // A claim lapses if its process is frozen, and another run can then listen first.
      if (codeOf(error) === "EADDRINUSE") return false;
      throw new Error(`${webDirectory()} can't be used: ${messageOf(error)}. ${FIX_THE_FOLDER}`);
    }
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#unwatch();
    if (!this.#server.listening) return;
    this.#server.close();
    this.#server.closeAllConnections();
    removeEmptySocketFolder(controlPath());
  }

  #unwatch(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #watch(): void {
    this.#unwatch();
    mkdirSync(webDirectory(), PRIVATE_FOLDER);
    // A folder does not hear that its parent was moved.
    const folders = [webDirectory(), stateDirectory()];
    const names = [controlPath(), ...folders].map((path) => basename(path));
    const restoreSoon = (_: unknown, name: string | null): void => {
      if (name && !names.includes(name)) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#restore().catch((error) => complain(messageOf(error))), SETTLE_MS);
    };
    for (const folder of folders) this.#watchers.push(watch(folder, restoreSoon).on("error", () => {}));
  }

  async #restore(): Promise<void> {
    const isBound = this.#inode !== undefined && inodeOf(controlPath()) === this.#inode;
    if (isBound || USES_PIPES) this.#watch();
    else if (!(await this.claim())) return this.#listener.displaced();
    if (this.#isClosed) this.close();
    else await this.#listener.restored();
  }
}
