// Pending questionnaires in real pi, and what its model is sent.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { askUser, callTool } from "../../support/model.js";
import { lateResultsIn } from "../recovery/half-answered.js";

export const PENDING = { cancelled: false, pending: true, answers: [], guidance: expect.stringContaining("later") };
export const ROW = /\? \d+ for later:/;
export const later = (call) => ({ ...call, wait: false });

/** Has the model ask without waiting, and then take these steps. With none, it ends its turn. */
export async function askForLater(pi, call, ...steps) {
  pi.model.script(askUser(later(call)), ...steps);
  pi.send("Ask me.");
  expect(await pi.model.nextResult()).toEqual(PENDING);
  await pi.waitFor(ROW);
  if (steps.length === 0) await pi.waitForIdle();
}

export async function openPending(pi, expected) {
  await pi.waitFor(ROW);
  pi.press("f2");
  return pi.waitForPanel(expected);
}

/** Opens a lone question, and presses these keys. */
export async function endPending(pi, ...keys) {
  await openPending(pi);
  pi.press(...keys);
  await pi.waitForGone("▸");
}

/** A step of the model that runs until `finish` is called. */
export function slowTool(pi, name = "go") {
  const command = `echo started-${name}; while [ ! -e ${name} ]; do sleep 0.05; done`;
  return {
    step: callTool("bash", { command }),
    started: () => pi.waitFor(new RegExp(`^ *started-${name}$`, "m")),
    finish: () => pi.scratch.write(`${pi.scratch.cwd}/${name}`, ""),
  };
}

/** Longer than pi takes to start a turn for a result that it holds. */
export const outlastDelivery = () => sleep(500);

/** Says something, and gives the request that follows once its turn is over. */
export async function say(pi, text) {
  pi.send(text);
  const request = await pi.model.nextRequest(({ prompt }) => prompt === text);
  await pi.waitForIdle();
  return request;
}

/** The model has each of these results once, and the session too. Nothing else is left to deliver. */
export async function expectDeliveredOnce(pi, ...results) {
  await outlastDelivery();
  expect(lateResultsIn(await say(pi, "Anything else?"))).toEqual(results);
  expect(pi.session().filter(({ customType }) => customType === "ask-user-answers")).toHaveLength(results.length);
  expect(pi.screen()).not.toMatch(ROW);
}
