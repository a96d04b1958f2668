import fc from "fast-check";
import { arbitraryText } from "./arbitrary-call.js";

const small = fc.integer({ min: -3, max: 7 });
const kinds = (...names) => fc.constantFrom(...names);
const arbitraryAction = fc.oneof(
  fc.record({ kind: kinds("move", "move", "turn"), by: small, wrap: fc.boolean() }),
  fc.record({ kind: kinds("focus", "goTo"), row: small, page: small }),
  fc.record({ kind: kinds("select", "select", "confirm", "note", "message", "explain", "filter") }),
  fc.record({ kind: kinds("select", "leave", "leave", "clear", "clearFilter", "stopExplaining", "decline", "touch") }),
  fc.record({ kind: kinds("draft", "save", "save"), text: fc.oneof(arbitraryText, kinds("", " ", "e")) }),
);

const arbitraryIntent = fc.oneof(
  { weight: 15, arbitrary: arbitraryAction },
  { weight: 1, arbitrary: fc.constantFrom({ kind: "later" }, { kind: "later" }, { kind: "later", confirmed: true }) },
);

export const arbitraryIntents = fc.array(arbitraryIntent, { maxLength: 60, size: "max" });

/** Addresses a text to whichever editor is open. */
export const inEditor = (intent, view) => ("text" in intent ? { ...intent, editor: view.editor?.id ?? 0 } : intent);
