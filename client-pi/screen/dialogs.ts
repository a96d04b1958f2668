// The sidecar's dialogs, as pi's `select` and `input`.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { cleanLine, paragraphs } from "../../protocol/clean-text.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../protocol/schemas/dialog.ts";
import { fitsInDialog } from "../compat/pi-dialogs.ts";
import { tuiOf } from "../compat/pi-tui.ts";

const CLEAR = "-";

/** pi's terminal cuts a tall dialog off, options and all. Then the body goes to the transcript, which scrolls. */
function heading(ctx: ExtensionContext, title: string, body: string, options: string[] = []): string {
  const whole = paragraphs(title, body);
  const terminal = body && tuiOf(ctx)?.terminal;
  if (!terminal || fitsInDialog(terminal, [whole, ...options].join("\n"))) return whole;
  ctx.ui.notify(body);
  return `${title} (more above)`;
}

export async function select(ctx: ExtensionContext, dialog: SelectDialog, signal: AbortSignal): Promise<SelectReply> {
  const { title, body, items } = dialog;
  const previews = items.map(({ label, preview }) => preview && `${label}:\n${preview}`);
  const options = items.map(({ label, description }) => (description ? `${label} — ${cleanLine(description)}` : label));
  const text = heading(ctx, title, paragraphs(body, ...previews), options);
  const picked: unknown = await ctx.ui.select(text, options, { signal });
  if (picked === undefined) return null;
  const index = options.indexOf(picked as string);
  if (index < 0) throw new Error(`pi's client replied ${JSON.stringify(picked)}, which is none of the options.`);
  return { indices: [index] };
}

/** pi's text box can't start with text in it, so an empty reply keeps what was there. */
export async function input(ctx: ExtensionContext, dialog: InputDialog, signal: AbortSignal): Promise<InputReply> {
  const { title, body, placeholder, value } = dialog;
  const current = value && `Now: ${value}\nLeave it empty to keep that, or type ${CLEAR} to clear it.`;
  const text: unknown = await ctx.ui.input(heading(ctx, title, paragraphs(body, current)), placeholder, { signal });
  if (text === undefined) return null;
  if (typeof text !== "string") throw new Error(`pi's client replied ${JSON.stringify(text)}, which is not text.`);
  if (!value) return { text };
  return { text: text.trim() === CLEAR ? "" : text.trim() === "" ? value : text };
}
