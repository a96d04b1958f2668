// Questionnaires that have ended, in the journal of a real sidecar.
import { readFileSync, writeFileSync } from "node:fs";
import { text } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";

let keys = 0;

/** Asks, has `act` end it, and gives the result. */
export async function finish(host, call, act, params) {
  const asked = host.ask(call, { key: `past-${++keys}`, ...params });
  await host.waitForView();
  await act(host);
  return asked;
}

export const answerText = (host, question, typed, params) =>
  finish(host, text(question), () => host.save(typed), params);

/** Changes fields of the entry that holds `marker`, and gives its path. */
export async function amend(scratch, marker, fields) {
  const path = await waitUntilSaved(scratch, marker);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...fields }));
  return path;
}
