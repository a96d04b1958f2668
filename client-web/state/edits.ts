// What the person has done and the sidecar has not yet confirmed, drawn over the view as a form's controls would.
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Row, ShownQuestion, View } from "../../protocol/schemas/view.ts";

/** These name their place, so they can wait for a connection. */
export type Edit = Extract<Intent, { kind: "check" | "checkNone" | "clearQuestion" | "type" }>;
export type Typing = Extract<Edit, { kind: "type" }>;
export type Box = Pick<Typing, "field" | "page" | "row">;

export const MESSAGE_BOX: Box = { field: "message", page: 0, row: 0 };

export const isSameBox = (a: Box, b: Box): boolean => a.field === b.field && a.page === b.page && a.row === b.row;

const ROW_FIELDS = { custom: "text", note: "note", explain: "request" } as const;

function edited(question: ShownQuestion, edit: Edit): ShownQuestion {
  const withRows = (change: (row: Row) => Partial<Row> | false, none = question.none): ShownQuestion => ({
    ...question,
    none,
    rows: question.rows.map((row) => ({ ...row, ...change(row) })),
  });
  const unchecked = { selected: false };
  switch (edit.kind) {
    case "check": {
      const others = question.kind === "single" && unchecked;
      return withRows(({ id }) => (id === edit.row ? { selected: edit.checked } : others), question.none && false);
    }
    case "checkNone":
      return withRows(() => edit.checked && unchecked, edit.checked);
    case "clearQuestion":
      return withRows(() => unchecked, question.none && false);
    case "type": {
      const { field, row, text } = edit;
      return withRows(({ id }) => id === row && field !== "message" && { [ROW_FIELDS[field]]: text });
    }
  }
}

function withEdit(view: View, edit: Edit): View {
  if (edit.kind === "type" && edit.field === "message") return { ...view, message: edit.text };
  return { ...view, questions: view.questions?.map((each, page) => (page === edit.page ? edited(each, edit) : each)) };
}

/** A question that no edit touches stays the same object, so that it is not drawn again. */
export const withEdits = (view: View, edits: Edit[]): View => edits.reduce(withEdit, view);

/** Review is the sidecar's work, so with no connection it can only say which answers it is behind on. */
export function withReviewBehind(view: View, edits: Edit[]): View {
  const pages = edits.flatMap((edit) => (edit.kind === "type" && edit.field === "message" ? [] : edit.page));
  const behind = { text: undefined, note: undefined, effect: undefined, warning: "Changed here, and not saved yet" };
  return { ...view, rows: view.rows.map((row) => (pages.includes(row.id) ? { ...row, ...behind } : row)) };
}
