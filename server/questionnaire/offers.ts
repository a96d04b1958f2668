// An offer takes two keys, so that no stray one acts: one key makes it, and Enter takes it up. It changes no answer.
// Leaving a questionnaire for later is always offered first, and so is a decline on a screen whose Esc goes back.
import type { Actions, View } from "../../protocol/schemas/view.ts";
import type { State } from "./state-schema.ts";

const GOES_ON = ["confirm", "save"];
const GOES_BACK = ["leave", "decline", "clearFilter", "stopExplaining"];
/** What the person did not aim at the offer. */
const PASSES = ["touch", "collapse", "lateDraft", "attached"];

type OfferEvent = { kind: string; confirmed?: true; offered?: true };

/** While something is on offer, these intents answer the offer and do nothing else. */
export const answersOffer = ({ later, declining }: State, { kind, offered }: OfferEvent): boolean =>
  (later === "offered" || declining === true) && !offered && [...GOES_ON, ...GOES_BACK].includes(kind);

export function offersAfter({ later, declining }: State, event: OfferEvent): Partial<State> {
  const none = { later: undefined, declining: undefined };
  if (event.kind === "later") return { ...none, later: event.confirmed ? "confirmed" : "offered" };
  if (event.offered) return { ...none, declining: true };
  if (PASSES.includes(event.kind)) return { later: later === "offered" ? later : undefined, declining };
  if (!GOES_ON.includes(event.kind)) return none;
  return declining
    ? { ...none, ending: "declined" }
    : { ...none, later: later === "offered" ? "confirmed" : undefined };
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
export function withOffers(view: View, { later, declining }: State, offersLater: boolean): View {
  if (declining) return withOffer(view, "decline", {});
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
