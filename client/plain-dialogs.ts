// The sidecar's dialogs, for a host that can only offer a list of strings and an empty text box.
import { cleanLine, paragraphs } from "../protocol/clean-text.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../protocol/schemas/dialog.ts";

const CLEAR = "-";

/** A dialog that is dismissed resolves with nothing. */
export interface PlainUi {
  /** Who replies, for the error about a reply that makes no sense. */
  name: string;
  select(title: string, options: string[]): Promise<unknown>;
  input(title: string, placeholder: string | undefined): Promise<unknown>;
  /** Whether a dialog with these lines fits the screen. */
  fits(text: string): boolean;
  /** Puts text where it can be scrolled to. */
  tell(text: string): void;
}

/** A terminal cuts a tall dialog off, options and all. Then the body is shown apart. */
function heading(ui: PlainUi, title: string, body: string, options: string[] = []): string {
  const whole = paragraphs(title, body);
  if (!body || ui.fits([whole, ...options].join("\n"))) return whole;
  ui.tell(body);
  return `${title} (more above)`;
}

export async function select(ui: PlainUi, { title, body, items }: SelectDialog): Promise<SelectReply> {
  const previews = items.map(({ label, preview }) => preview && `${label}:\n${preview}`);
  const options = items.map(({ label, description }) => (description ? `${label} — ${cleanLine(description)}` : label));
  const picked = await ui.select(heading(ui, title, paragraphs(body, ...previews), options), options);
  if (picked === undefined) return null;
  const index = options.indexOf(picked as string);
  if (index < 0) throw new Error(`${ui.name} replied ${JSON.stringify(picked)}, which is none of the options.`);
  return { indices: [index] };
}

/** The box can't start with text in it, so an empty reply keeps what was there. */
export async function input(ui: PlainUi, { title, body, placeholder, value }: InputDialog): Promise<InputReply> {
  const current = value && `Now: ${value}\nLeave it empty to keep that, or type ${CLEAR} to clear it.`;
  const text = await ui.input(heading(ui, title, paragraphs(body, current)), placeholder);
  if (text === undefined) return null;
  if (typeof text !== "string") throw new Error(`${ui.name} replied ${JSON.stringify(text)}, which is not text.`);
  if (!value) return { text };
  return { text: text.trim() === CLEAR ? "" : text.trim() === "" ? value : text };
}
