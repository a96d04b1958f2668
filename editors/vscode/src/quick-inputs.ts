import * as vscode from "vscode";
import { clip } from "../../../protocol/clean-text.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";
import { plainLine } from "./plain-text.ts";

/** Longer text is in the reading pane. */
const SHOWN_CHARACTERS = 225;
const shown = (text = ""): string => plainLine(clip(text, SHOWN_CHARACTERS));

/** A dialog as one of VS Code's quick inputs. `read` gives nothing while there is nothing to accept. */
export interface Control<Reply> {
  input: vscode.QuickPick<vscode.QuickPickItem> | vscode.InputBox;
  read(): Reply | undefined;
}

export function quickPickFor(dialog: SelectDialog): Control<SelectReply> {
  const input = vscode.window.createQuickPick();
  const items = dialog.items.map(({ label, description }) => ({
    label: plainLine(label),
    detail: description && plainLine(description),
  }));
  input.title = clip(dialog.title, SHOWN_CHARACTERS);
  input.prompt = shown(dialog.body);
  input.placeholder = dialog.many ? "Check any number, then press Enter" : "Pick one, or type to filter";
  input.canSelectMany = dialog.many ?? false;
  input.matchOnDetail = true;
  input.items = items;
  input.activeItems = items.filter((_, index) => index === (dialog.active ?? 0));
  if (dialog.many) input.selectedItems = items.filter((_, index) => dialog.items[index]?.selected);
  return {
    input,
    read() {
      const indices = items.flatMap((item, index) => (input.selectedItems.includes(item) ? [index] : []));
      return dialog.many || indices.length > 0 ? { indices } : undefined;
    },
  };
}

export function inputBoxFor(dialog: InputDialog): Control<InputReply> {
  const input = vscode.window.createInputBox();
  input.title = clip(dialog.title, SHOWN_CHARACTERS);
  input.prompt = shown(dialog.body);
  input.placeholder = dialog.placeholder;
  input.value = dialog.value?.replaceAll("\n", " ") ?? "";
  return { input, read: () => ({ text: input.value }) };
}
