// What both ends must agree on about a view.
import jsonPatch from "fast-json-patch";
import { CUSTOM_LABEL } from "./call/labels.ts";
import { KEY_TIMES } from "./key-times.ts";
import type { Call, Question } from "./schemas/call.ts";
import type { Intent } from "./schemas/intent.ts";
import type { Actions, Patch, View } from "./schemas/view.ts";

/** The intents that work now: the view's own, and the focused row's unless an editor is open. */
export const availableActions = (
  { actions, editor }: { actions: Actions; editor?: object },
  focused: { actions: Actions } | undefined,
): Actions => (editor ? actions : { ...actions, ...focused?.actions });

/** Where `move` and `turn` lead, among `count` rows or tabs. */
export const stepped = (from: number, by: number, count: number, wrap: boolean): number =>
  wrap ? (((from + by) % count) + count) % count : Math.min(Math.max(from + by, 0), count - 1);

/** Where the intent puts the cursor, if that is all that it changes. A countdown's restart is left to the sidecar. */
export function predictedCursor(view: View, intent: Intent): number | undefined {
  const { rows, cursor, editor, notice, actions } = view;
  // Any intent clears a notice, and in Review the view's images follow the cursor.
  if (!actions.move || editor || notice || rows.some((row) => row.images)) return undefined;
  if (intent.kind === "move") return stepped(cursor, intent.by, rows.length, intent.wrap);
  const focused = intent.kind === "focus" ? rows.findIndex(({ id }) => id === intent.row) : -1;
  return focused < 0 ? undefined : focused;
}

/** The questions of a view that has them all, as far as edits and Review need them. */
export const callIn = ({ questions = [], tabs, omit, waitKind, readOnly }: View): Call => ({
  questions: questions.map(
    ({ title, rows, kind, none, required, secret }, page): Question => ({
      question: title,
      tab: tabs[page]?.label ?? "",
      options: rows.flatMap((row) => (row.kind === "option" ? { label: row.label, description: row.description } : [])),
      multiSelect: kind === "multi" || none !== undefined,
      allowSkip: !required,
      secret: secret || undefined,
      omit,
      waitKind,
      customLabel: rows.find(({ kind, label }) => kind === "custom" && label !== CUSTOM_LABEL)?.label,
      readOnly: readOnly || undefined,
    }),
  ),
});

export const diff = (before: View, after: View): Patch => jsonPatch.compare(before, after) as Patch;

type Node = Record<string, unknown>;
const shallowCopy = (node: unknown): Node => (Array.isArray(node) ? [...node] : { ...(node as Node) }) as Node;

/** Copies only the objects on each operation's path. */
export function patched(view: View, patch: Patch): View {
  const root = shallowCopy(view);
  for (const operation of patch) {
    let node = root;
    for (const key of operation.path.split("/").slice(1, -1)) {
      if (!Object.hasOwn(node, key)) throw new Error(`The view has no ${operation.path}.`);
      node[key] = shallowCopy(node[key]);
      node = node[key] as Node;
    }
    jsonPatch.applyOperation(root, operation as jsonPatch.Operation);
  }
  return root as View;
}

/** The revisions that one screen has been sent, from a `view/open` on. */
export class Revisions {
  latest = 0;
  /** The newest revision that the person has had time to read, followed by the revisions that came after it. */
  #arrivals: { revision: number; at: number }[] = [];

  constructor(opened: number) {
    this.reach(opened);
  }

  /** The newest that the person has had time to see, or -1. */
  get seen(): number {
    return this.#arrivals.findLast(({ at }) => at <= performance.now() - KEY_TIMES.reaction)?.revision ?? -1;
  }

  reach(revision: number): void {
    const { seen } = this;
    this.latest = revision;
    this.#arrivals = [...this.#arrivals.filter((each) => each.revision >= seen), { revision, at: performance.now() }];
  }
}
