// Questions as plain lines of text, for a terminal that can't move its cursor, such as a shell in an editor's buffer.
import { once } from "node:events";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { areNumbered, optionNamedBy } from "../../protocol/call/naming.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { whatHappened } from "../../protocol/result/summary.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../protocol/schemas/dialog.ts";
import { complain } from "../exit.ts";
import type { Interruption } from "../interruption.ts";
import { CLIENT, innerSidecar, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { LineReader } from "./line-reader.ts";
import { hasTurn, onTurn } from "./terminal-turn.ts";
import { terminalOutput } from "./tty.ts";

/** A dialog's check box and its star for a recommendation are no part of an option's name. */
const MARKS = /^\[[ x]\] | ★$/g;

function listOf({ items }: SelectDialog, names: string[]): string[] {
  const isNumbered = areNumbered(names);
  return items.flatMap(({ label, unnumbered = label, description, preview }, index) => [
    `  ${isNumbered ? `${index + 1}. ` : ""}${unnumbered}`,
    ...[description, preview].flatMap((text) => text?.replace(/^/gm, "     ") ?? []),
  ]);
}

/** Undefined unless every part of the line names an item. */
function itemsNamedBy(line: string, names: string[], { many, active = 0 }: SelectDialog): number[] | undefined {
  if (line.trim() === "") return many ? [] : [active];
  const readings = many ? [[line], line.split(","), line.trim().split(/\s+/)] : [[line]];
  return readings
    .map((parts) => parts.map((part) => optionNamedBy(part, names)))
    .find((indices) => indices.every((index) => index !== undefined));
}

/** A command's own sidecar, whose dialogs are prompts on this terminal. */
export class PlainHost {
  readonly isHere = true;
  readonly asker: Sidecar;
  readonly #turn: { stopWaiting(): void };
  readonly #turnCame = new EventTarget();
  #reader: LineReader | undefined;
  #lastDialog: Promise<unknown> = Promise.resolve();

  constructor(interruption: Interruption) {
    this.#turn = onTurn(interruption, () => {
      this.#reader = new LineReader(interruption);
      this.#turnCame.dispatchEvent(new Event("turn"));
    });
    this.asker = new Sidecar({
      script: SIDECAR_SCRIPT,
      serve: innerSidecar.serve,
      client: CLIENT,
      presenter: { presents: "dialogs", multiPick: true, masksSecrets: true, screenName: "terminal" },
      attention: (attention) => {
        if (attention.answeredOn) void this.#lastDialog.then(() => this.print(whatHappened(attention)));
      },
      handlers: {
        "dialog/select": (dialog, signal) => this.#show(signal, (reader) => this.#select(reader, dialog, signal)),
        "dialog/input": (dialog, signal) => this.#show(signal, (reader) => this.#input(reader, dialog, signal)),
        warning: ({ message }) => complain(message),
      },
    });
  }

  print(text: string): void {
    if (hasTurn()) terminalOutput().write(`${text}\n`);
  }

  async release(): Promise<void> {
    this.#turn.stopWaiting();
    await this.#lastDialog;
    this.#reader?.close();
    this.#reader = undefined;
  }

  async close(): Promise<void> {
    await this.release();
    await this.asker.stop();
  }

  /** A dialog waits for the terminal, and for the dialog before it to clear up. */
  #show<Reply>(signal: AbortSignal, prompt: (reader: LineReader) => Promise<Reply>): Promise<Reply> {
    const reply = this.#lastDialog.then(async () => {
      while (!this.#reader) await once(this.#turnCame, "turn", { signal });
      return prompt(this.#reader);
    });
    this.#lastDialog = reply.catch(() => {});
    return reply;
  }

  async #select(reader: LineReader, dialog: SelectDialog, signal: AbortSignal): Promise<SelectReply> {
    const { title, body, items, many, active = 0 } = dialog;
    const names = items.map(({ label, unnumbered = label }) => unnumbered.replace(MARKS, ""));
    this.print([title, ...(body ? [body] : []), ...listOf(dialog, names)].join("\n"));
    const prompt = many ? "Your choices, between commas: " : `Your choice [${names[active]}]: `;
    for (;;) {
      const line = await reader.read(prompt, signal);
      if (line === null) return null;
      const indices = itemsNamedBy(line, names, dialog);
      if (indices) return { indices };
      this.print(`That names no option. Type its text${areNumbered(names) ? " or number" : ""}, or Ctrl+D to decline.`);
    }
  }

  async #input(reader: LineReader, dialog: InputDialog, signal: AbortSignal): Promise<InputReply> {
    const { title, body, value = "", placeholder, secret } = dialog;
    this.print(body ? `${title}\n${body}` : title);
    const hint = value ? ` [${cleanLine(value)}]` : placeholder ? ` (${placeholder})` : "";
    const line = await reader.read(`Your answer${secret ? ", which is not shown" : ""}${hint}: `, signal, secret);
    return line === null ? null : { text: line || value };
  }
}
