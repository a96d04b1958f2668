import type { ExtensionAPI, ExtensionContext, Theme } from "@mariozechner/pi-coding-agent";
import { indentedLines } from "../client/panel/draw/prose.ts";
import { headingOf } from "../client/panel/transcript-block.ts";
import { AskTracker } from "../client/sidecar/ask-tracker.ts";
import { cleanText } from "../protocol/clean-text.ts";
import { summarise } from "../protocol/result/summary.ts";
import type { Details } from "../protocol/schemas/details.ts";
import { watchIdleness } from "./compat/pi-idle.ts";
import { hasTerminal, newApi } from "./compat/pi-versions.ts";
import type { Settings } from "./settings-schema.ts";
import { append, asSeenInPi, recordOf, storedResults } from "./transcript/entries.ts";

/** pi pads a notice on both sides, and its full screen may add a scroll bar. */
const NOTICE_MARGINS = 3;
const RECORDS_KEPT = 20;

/** What every part of the extension needs of its session: pi's API, and the ways to tell the user something. */
export class SessionContext {
  readonly pi: ExtensionAPI;
  readonly ctx: ExtensionContext;
  readonly settings: Settings;
  readonly hasTerminal: boolean;
  readonly mayStartTurn: () => boolean;
  readonly asks = new AskTracker();
  protected readonly ending = new AbortController();
  /** Once it aborts, `pi` and `ctx` throw when used, and the user is told nothing more. */
  readonly ended = this.ending.signal;
  /** Old pi draws no entries, and replaces a notice that is the last thing in its transcript. */
  readonly #recordNotices: string[] = [];

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, settings: Settings) {
    this.pi = pi;
    this.ctx = ctx;
    this.settings = settings;
    this.hasTerminal = hasTerminal(ctx);
    this.mayStartTurn = watchIdleness(pi, ctx);
    pi.on("message_start", () => void this.#recordNotices.splice(0));
  }

  readonly tell = (message: string): void => this.#notify(cleanText(message), "info");
  readonly warn = (message: string): void => this.#notify(cleanText(message), "warning");

  /** pi wraps a notice with no indent, so on a terminal `draw` lays it out. Its lines keep their styles. */
  tellDrawn(plain: string, draw: (width: number, theme: Theme) => string): void {
    const width = process.stdout.columns - NOTICE_MARGINS;
    if (this.hasTerminal && width > 0 && !this.ended.aborted) this.#notify(draw(width, this.ctx.ui.theme), "info");
    else this.tell(plain);
  }

  /** For a result that belongs in the transcript and the history, and not in the model's context. */
  record(details: Details): void {
    append(this.pi, "ask-user-record", recordOf(details));
    if (newApi(this.pi).registerEntryRenderer) return;
    const lines = summarise(asSeenInPi(details), "questions").map(({ text }) => text);
    if (this.#recordNotices.push([headingOf(details), ...lines].join("\n")) > RECORDS_KEPT) this.#recordNotices.shift();
    const text = cleanText(this.#recordNotices.join("\n\n"));
    this.tellDrawn(text, (width) => indentedLines(text, width).join("\n"));
  }

  readonly acknowledgeStored = (): void => {
    if (!this.ended.aborted) void this.asks.acknowledge(() => storedResults(this.ctx));
  };

  #notify(text: string, type: "info" | "warning"): void {
    if (this.ended.aborted) return;
    if (this.ctx.hasUI) this.ctx.ui.notify(text, type);
    else process.stderr.write(`${text}\n`);
  }
}
