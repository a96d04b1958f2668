// The sidecar's dialogs, as pi's `select` and `input`.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { cleanLine } from "../protocol/clean-text.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../protocol/schemas/dialog.ts";

const CLEAR = "-";

const paragraphs = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join("\n\n");

export async function select(
  { ui }: ExtensionContext,
  dialog: SelectDialog,
  signal: AbortSignal,
): Promise<SelectReply> {
  const { title, body, items } = dialog;
  const previews = items.map(({ label, preview }) => preview && `${label}:\n${preview}`);
  const options = items.map(({ label, description }) => (description ? `${label} — ${cleanLine(description)}` : label));
  const picked: unknown = await ui.select(paragraphs(title, body, ...previews), options, { signal });
  if (picked === undefined) return null;
  const index = options.indexOf(picked as string);
  if (index < 0) throw new Error(`pi's client replied ${JSON.stringify(picked)}, which is none of the options.`);
  return { indices: [index] };
}

/** pi's text box can't start with text in it, so an empty reply keeps what was there. */
export async function input({ ui }: ExtensionContext, dialog: InputDialog, signal: AbortSignal): Promise<InputReply> {
  const { title, body, placeholder, value } = dialog;
  const current = value && `Now: ${value}\nLeave it empty to keep that, or type ${CLEAR} to clear it.`;
  const text: unknown = await ui.input(paragraphs(title, body, current), placeholder, { signal });
  if (text === undefined) return null;
  if (typeof text !== "string") throw new Error(`pi's client replied ${JSON.stringify(text)}, which is not text.`);
  if (!value) return { text };
  return { text: text.trim() === CLEAR ? "" : text.trim() === "" ? value : text };
}
