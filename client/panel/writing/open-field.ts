import type { TUI } from "@mariozechner/pi-tui";
import type { Editor } from "../../../protocol/schemas/view.ts";
import type { ShownView } from "../../sidecar/shown-view.ts";
import { askersFolder, type HostTools } from "../host-tools.ts";
import { fileCompletion } from "./file-completion.ts";
import { TextField } from "./text-field.ts";

export interface OpenFieldOptions {
  tui: TUI;
  shown: ShownView;
  hostTools: HostTools;
  /** Something that only the panel knows has changed. */
  changed(): void;
}

/** The field for the view's open editor, and how much of its text the sidecar has. */
export class OpenField {
  readonly #options: OpenFieldOptions;
  #field: TextField | undefined;
  #draft = "";
  /** The unsaved secret of each page. No view holds a secret, so these drafts can only come back from here. */
  readonly #secrets = new Map<number, string>();

  constructor(options: OpenFieldOptions) {
    this.#options = options;
  }

  get field(): TextField | undefined {
    const { editor } = this.#options.shown.view;
    if (editor?.id !== this.#field?.id) this.#field = editor && this.#open(editor);
    return this.#field;
  }

  /** Returns whether there was a change to send. */
  sendDraft(): boolean {
    const { field } = this;
    const text = field?.text;
    if (!field || text === undefined || text === this.#draft) return false;
    this.#draft = text;
    void this.#options.shown.send({ kind: "draft", editor: field.id, text });
    return true;
  }

  /** Takes back all that was typed since the editor opened. */
  revert(): void {
    this.field?.replace(this.field.startingText);
    this.sendDraft();
  }

  /** Call it before an editor is left without saving. */
  keepSecret(): void {
    const { editor, page } = this.#options.shown.view;
    if (editor?.secret && this.field) this.#secrets.set(page, this.field.text);
  }

  #open(editor: Editor): TextField {
    const { tui, shown, hostTools, changed } = this.#options;
    const { page } = shown.view;
    const folder = editor.secret || editor.field === "filter" ? undefined : askersFolder(shown.view, hostTools);
    const completion = folder ? fileCompletion(folder, hostTools.toolsFolder, changed) : undefined;
    const field = new TextField(tui, editor, completion);
    this.#draft = field.startingText;
    if (editor.secret) {
      field.replace(this.#secrets.get(page) ?? "");
      this.#secrets.delete(page);
    }
    return field;
  }
}
