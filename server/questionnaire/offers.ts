// An offer takes two keys, so that no stray one acts: one key makes it, and Enter takes it up. It changes no answer.
// Leaving a questionnaire for later is always offered first, and so is a decline on a screen whose Esc goes back.
import type { Actions, View } from "../../protocol/schemas/view.ts";
import type { Place } from "./state-schema.ts";

const GOES_ON = ["confirm", "save"];
const GOES_BACK = ["leave", "decline", "clearFilter", "stopExplaining"];
/** Events that leave an offer standing, because the person did not aim them at it. */
const PASSES = ["touch", "collapse", "lateDraft", "edits"];

type OfferEvent = { kind: string; confirmed?: true; offered?: true };

/** While something is on offer, these intents answer the offer and do nothing else. */
export const answersOffer = ({ later, declining }: Place, { kind, offered }: OfferEvent): boolean =>
  (later === "offered" || declining === true) && !offered && [...GOES_ON, ...GOES_BACK].includes(kind);

export const takesUpDecline = ({ declining }: Place, { kind }: OfferEvent): boolean =>
  declining === true && GOES_ON.includes(kind);

export function offersAfter({ later, declining }: Place, event: OfferEvent): Partial<Place> {
  const none = { later: undefined, declining: undefined };
  if (event.kind === "later") return { ...none, later: event.confirmed ? "confirmed" : "offered" };
  if (event.offered) return { ...none, declining: true };
  if (PASSES.includes(event.kind)) return { later: later === "offered" ? later : undefined, declining };
  return GOES_ON.includes(event.kind) && later === "offered" ? { ...none, later: "confirmed" } : none;
}

function withOffer(view: View, word: string, more: Actions): View {
  const { decline: _, clearFilter: _filter, stopExplaining: _explaining, ...kept } = view.actions;
  return {
    ...view,
    actions: { ...kept, ...more, leave: "back", ...(view.editor && { save: word }) },
    rows: view.rows.map((row) => ({ ...row, actions: { ...row.actions, confirm: word } })),
  };
}

/**
 * `offersLater` is false on a screen where it can't be left for later. The `confirm` that follows `later` still answers
 * only that: it may be replayed from before a restart, when the offer stood.
 */
export function withOffers(view: View, { later, declining }: Place, offersLater: boolean): View {
  if (declining) return withOffer(view, view.waitKind ? "dismiss" : "decline", {});
  if (later === undefined) {
    return offersLater && view.editor?.field !== "filter"
      ? { ...view, actions: { ...view.actions, later: "later" } }
      : view;
  }
  // Asking twice changes nothing, and needs no hint.
  if (offersLater) return withOffer(view, "later", { later: "" });
  const { noticeParts: _, ...rest } = view;
  return { ...rest, notice: "This can't be left for later." };
}
