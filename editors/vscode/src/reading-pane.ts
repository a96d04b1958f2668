import * as vscode from "vscode";
import type { InputDialog, SelectDialog } from "../../../protocol/schemas/dialog.ts";

const SCHEME = "ask-sidecar";
/** About what one row of a picker holds. */
const ROW_CHARACTERS = 75;
export const BODY_CHARACTERS = 3 * ROW_CHARACTERS;
/** Code, lists, tables and sketches lose their meaning on one line. Paragraphs don't. */
const LAID_OUT = /.\n.|\n[ \t]| {3}/;
const MAX_COVERED_LINES = 18;

type Dialog = InputDialog & Partial<Pick<SelectDialog, "items">>;

const outgrows = (text = "", characters = ROW_CHARACTERS): boolean => text.length > characters || LAID_OUT.test(text);

/** A picker cuts long rows and joins lines. */
export const needsReadingPane = ({ body, items = [] }: Dialog): boolean =>
  outgrows(body, BODY_CHARACTERS) ||
  items.some(({ label, description, preview }) => preview || outgrows(label) || outgrows(description));

/** The picker floats over the top of the editors. This is about how many of their lines it hides. */
function coveredLines({ title, body = "", items = [] }: Dialog): number {
  const heading = Math.ceil((title.length + Math.min(body.length, BODY_CHARACTERS)) / ROW_CHARACTERS);
  const rows = items.length + items.filter(({ description }) => description).length;
  return Math.min(Math.ceil(2 + heading + 1.2 * rows), MAX_COVERED_LINES);
}

function textOf(dialog: Dialog): string {
  const { title, body, items = [] } = dialog;
  const detailed = items.filter(({ label, description, preview }) => description || preview || outgrows(label));
  const blocks = [[title, body], ...detailed.map(({ label, description, preview }) => [label, description, preview])];
  return "\n".repeat(coveredLines(dialog)) + blocks.map((parts) => parts.filter(Boolean).join("\n")).join("\n\n");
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
