import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { ProcessSidecar } from "./process-sidecar.ts";
import { append, dataOf } from "./transcript/entries.ts";

function isAutoOn({ sessionManager }: ExtensionContext): boolean {
  const mode = sessionManager
    .getBranch()
    .map((entry) => dataOf(entry, "ask-user-mode"))
    .findLast(Boolean);
  return mode?.auto === true && mode.session === sessionManager.getSessionId();
}

/** Whether the model's recommendations are taken. The branch stores it, and the status line and the sidecar follow. */
export class AutoMode {
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #shared: ProcessSidecar;
  #isOn = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, shared: ProcessSidecar) {
    this.#pi = pi;
    this.#ctx = ctx;
    this.#shared = shared;
    this.followBranch();
  }

  get isOn(): boolean {
    return this.#isOn;
  }

  set(auto: boolean): void {
    const session = this.#ctx.sessionManager.getSessionId();
    if (auto !== this.#isOn) append(this.#pi, "ask-user-mode", { auto, session });
    this.#apply(auto);
  }

  followBranch(): void {
    this.#apply(isAutoOn(this.#ctx));
  }

  #apply(auto: boolean): void {
    if (auto !== this.#isOn) this.#ctx.ui.setStatus("ask-user", auto ? "Ask: auto" : undefined);
    this.#isOn = auto;
    if (this.#ctx.hasUI) this.#shared.current?.sidecar.configure({ auto });
  }
}
