import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { clip } from "../../../protocol/clean-text.ts";
import { withoutLastTime } from "../../../protocol/result/waiting-words.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";

import { BODY_CHARACTERS } from "./reading-pane.ts";

/** VS Code draws `$(name)` as an icon and `[text](target)` as a link. A zero-width space breaks both, unseen. */
export const plain = (text: string): string => text.replace(/([$\]])\(/g, "$1\u200b(");

export const plainLine = (text: string): string => plain(text.trim().replace(/\n\s*/g, " · "));

/** Longer text is in the reading pane. */
const shown = (text = ""): string => plainLine(clip(text, BODY_CHARACTERS));

/** A dialog has no id, so it is known by all that it says. The age in "Last time" changes by itself. */
export const isSameDialog = (a: SelectDialog | InputDialog, b: SelectDialog | InputDialog): boolean =>
  isDeepStrictEqual(withoutLastTime(a), withoutLastTime(b));

/** A dialog as one of VS Code's quick inputs. `read` gives nothing while there is nothing to accept. */
export interface Control<Reply> {
  dialog: SelectDialog | InputDialog;
  input: vscode.QuickPick<vscode.QuickPickItem> | vscode.InputBox;
  /** Also after it was hidden, as the user left it. */
  show(): void;
  read(): Reply | undefined;
}

export function quickPickFor(dialog: SelectDialog): Control<SelectReply> {
  const input = vscode.window.createQuickPick();
  const items = dialog.items.map(({ label, description }) => ({
    label: plainLine(label),
    detail: description && plainLine(description),
  }));
  input.title = dialog.title;
  input.prompt = shown(dialog.body);
  input.placeholder = dialog.many ? "Check all that apply, then press Enter" : "Pick one, or type to filter";
  input.canSelectMany = dialog.many ?? false;
  input.matchOnDetail = true;
  input.items = items;
  input.activeItems = items.filter((_, index) => index === (dialog.active ?? 0));
  if (dialog.many) input.selectedItems = items.filter((_, index) => dialog.items[index]?.selected);
  return {
    dialog,
    input,
    show() {
      // A picker that another one replaced comes back empty unless it is given its items again.
      const { activeItems, selectedItems } = input;
      Object.assign(input, { items, activeItems }, dialog.many && { selectedItems });
      input.show();
    },
    read() {
      const indices = items.flatMap((item, index) => (input.selectedItems.includes(item) ? [index] : []));
      // A filter that matches nothing leaves an earlier selection in place.
      return dialog.many || (indices.length > 0 && input.activeItems.length > 0) ? { indices } : undefined;
    },
  };
}

export function inputBoxFor(dialog: InputDialog, draft = dialog.value): Control<InputReply> {
  const input = vscode.window.createInputBox();
  input.title = dialog.title;
  input.prompt = shown(dialog.body);
  input.placeholder = dialog.placeholder;
  input.password = dialog.secret ?? false;
  input.value = draft?.replaceAll("\n", " ") ?? "";
  return {
    dialog,
    input,
    show() {
      // By default all of the text is selected, and the next key would replace it.
      input.valueSelection = [input.value.length, input.value.length];
      input.show();
    },
    read: () => ({ text: input.value }),
  };
}
