import { existsSync } from "node:fs";
import { DetachableSidecar } from "../client/sidecar/detachable-sidecar.ts";
import { VERSION } from "../protocol/constants.ts";
import { SOCKET_VARIABLE } from "../protocol/wire/socket-paths.ts";

/**
 * What one version of the extension may use of another version's instance. Never change this shape, or the symbol
 * below.
 */
interface AnyVersion {
  sidecar: { stop(): Promise<void> };
}

// pi loads the extension anew for each session, so a module's variable would not last.
const BY_VERSION = Symbol.for("pi-ask-sidecar.sidecars");
const processWide = globalThis as { [BY_VERSION]?: Map<string, AnyVersion> };

/**
 * The sidecar of this pi process. It outlasts /reload, /new and resume, since running subagents hold its socket. A
 * foreground subagent shares the process, so only a session with a UI may use it.
 */
export class ProcessSidecar {
  readonly script: string;
  /** A process loads the build at one path only once, so the path tells apart two builds of one release. */
  readonly #version: string;
  readonly #instances: Map<string, AnyVersion>;
  #freedSocket: string | undefined;

  constructor(script: string) {
    this.script = script;
    this.#version = `${VERSION} ${script}`;
    this.#instances = processWide[BY_VERSION] ??= new Map();
  }

  get current(): DetachableSidecar | undefined {
    return this.#instances.get(this.#version) as DetachableSidecar | undefined;
  }

  open(): DetachableSidecar {
    const opened =
      this.current ?? new DetachableSidecar({ script: this.script, client: "pi", socket: this.#freedSocket });
    this.#instances.set(this.#version, opened);
    return opened;
  }

  async close(): Promise<void> {
    const { current } = this;
    this.#instances.delete(this.#version);
    await current?.sidecar.stop();
  }

  /**
   * Resolves with whether another version was running. Our sidecar then takes over its socket, so running subagents can
   * still ask.
   */
  async stopOtherVersions(): Promise<boolean> {
    const others = [...this.#instances].filter(([version]) => version !== this.#version);
    for (const [version] of others) this.#instances.delete(version);
    await Promise.allSettled(others.map(async ([, { sidecar }]) => sidecar.stop()));
    const socket = process.env[SOCKET_VARIABLE];
    if (others.length > 0 && socket && !existsSync(socket)) {
      this.#freedSocket = socket;
      delete process.env[SOCKET_VARIABLE];
    }
    return others.length > 0;
  }
}
