import * as vscode from "vscode";
import type { InputDialog, SelectDialog } from "../../../protocol/schemas/dialog.ts";

const SCHEME = "ask-sidecar";
/** About what one row of a picker holds. */
const ROW = 75;

type Dialog = InputDialog & Partial<Pick<SelectDialog, "items">>;

const outgrows = (text: string | undefined, rows: number): boolean =>
  text !== undefined && (text.length > rows * ROW || text.includes("\n"));

/** A picker cuts long rows and joins lines. */
export const needsReadingPane = ({ title, body, items = [] }: Dialog): boolean =>
  outgrows(title, 3) ||
  outgrows(body, 3) ||
  items.some(({ label, description, preview }) => preview || outgrows(label, 1) || outgrows(description, 1));

function textOf({ title, body, items = [] }: Dialog): string {
  const detailed = items.filter(({ label, description, preview }) => description || preview || outgrows(label, 1));
  const blocks = detailed.map(({ label, description, preview }) => [label, description, preview]);
  return [[title, body], ...blocks].map((parts) => parts.filter(Boolean).join("\n")).join("\n\n");
}

/** A read-only editor with all of a dialog's text, as plain text. */
export class ReadingPane implements vscode.Disposable {
  #text = "";
  #opened = 0;
  #changes: Promise<unknown> = Promise.resolve();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: () => this.#text,
  });

  open(dialog: Dialog): void {
    this.#change(async () => {
      this.#text = textOf(dialog);
      // VS Code caches a document by its address.
      const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Question", query: String(this.#opened++) });
      const document = await vscode.languages.setTextDocumentLanguage(
        await vscode.workspace.openTextDocument(uri),
        SCHEME,
      );
      await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    });
  }

  close(): void {
    this.#change(() => {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      const own = tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === SCHEME);
      return vscode.window.tabGroups.close(own, true);
    });
  }

  dispose(): void {
    this.#provider.dispose();
  }

  /** In order, so that closing one dialog's text never closes the next one's. */
  #change(step: () => Thenable<unknown>): void {
    this.#changes = this.#changes.then(step).catch(console.error);
  }
}
