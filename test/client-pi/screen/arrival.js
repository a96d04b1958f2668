import { askUser, makeGate } from "../../support/model.js";

export const COLLAPSED = "F2/Ctrl+\\ to answer";

/** Starts a turn whose question arrives when the returned function is called. */
export async function askLater(pi, asked) {
  const gate = makeGate();
  pi.model.script({ text: [gate], ...askUser(asked) });
  pi.send("Go.");
  await pi.model.nextRequest();
  return gate.open;
}
