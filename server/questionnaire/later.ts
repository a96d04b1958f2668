// Leaving a questionnaire for later takes two keys, so that no stray one does it. It changes no answer.
import type { Actions, View } from "../../protocol/schemas/view.ts";
import type { State } from "./state-schema.ts";

const GOES_ON = ["confirm", "save"];
const GOES_BACK = ["leave", "decline", "clearFilter", "stopExplaining"];
/** What the person did not aim at the offer. */
const PASSES = ["touch", "collapse", "lateDraft", "attached"];

/** While it is on offer, these intents answer the offer and do nothing else. */
export const answersOffer = ({ later }: State, kind: string): boolean =>
  later === "offered" && [...GOES_ON, ...GOES_BACK].includes(kind);

export function laterAfter({ later }: State, event: { kind: string; confirmed?: true }): State["later"] {
  if (event.kind === "later") return event.confirmed ? "confirmed" : "offered";
  if (later !== "offered") return undefined;
  return GOES_ON.includes(event.kind) ? "confirmed" : PASSES.includes(event.kind) ? later : undefined;
}

/**
 * For a screen where it can't be left for later. The `confirm` that follows `later` still answers only that: it may be
 * replayed from before a restart, when the offer stood.
 */
export function withLaterRefused(view: View, { later }: State): View {
  if (later === undefined) return view;
  const { noticeParts: _, ...rest } = view;
  return { ...rest, notice: "This can't be left for later." };
}

/** For a screen where it can be left for later. */
export function withLaterActions(view: View, { later }: State): View {
  const { editor, actions, rows } = view;
  if (later === undefined)
    return editor?.field === "filter" ? view : { ...view, actions: { ...actions, later: "later" } };
  const { decline: _, clearFilter: _filter, stopExplaining: _explaining, ...kept } = actions;
  // Asking twice changes nothing, and needs no hint.
  const offer: Actions = { ...kept, later: "", leave: "back", ...(editor && { save: "later" }) };
  return {
    ...view,
    actions: offer,
    rows: rows.map((row) => ({ ...row, actions: { ...row.actions, confirm: "later" } })),
  };
}
