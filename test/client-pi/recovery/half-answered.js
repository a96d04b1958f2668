// One interview in real pi, stopped half way.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { INTERVIEW } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { startPi } from "../../support/pi.js";
import { sockets } from "../../support/sockets.js";
import { until } from "../../support/until.js";

export const WHOLE = {
  cancelled: false,
  answers: [
    { tab: "layout", answer: "Top bar", notes: { "Top bar": "keep it slim" } },
    { tab: "name", custom: "half a name" },
  ],
};

/** Leaves a choice, a note, and a draft in an open editor. */
export async function answerHalf(pi) {
  pi.press("down", "n", "pause");
  pi.type("keep it slim\r\rhalf a na");
  await pi.waitFor("half a na");
}

export async function startHalfAnswered(line, options) {
  const pi = await startPi(line, options);
  await pi.ask(INTERVIEW);
  await answerHalf(pi);
  return pi;
}

export const answerRest = (pi) => pi.type("me\r\r");

/** `kill -9`, once the text has left pi. */
export async function crash(pi, typed = "half a na") {
  await waitUntilSaved(pi.scratch, typed);
  pi.kill("SIGKILL");
  await pi.exited;
}

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : content);

/** The results that a request holds as messages of their own. */
export const lateResultsIn = ({ messages }) =>
  messages
    .filter((message) => message.role === "user" && textOf(message).startsWith("The ask_user result"))
    .map((message) => JSON.parse(textOf(message).split("\n").at(-1)));

export const toolResultsIn = ({ messages }) =>
  messages.filter(({ role }) => role === "tool").map((message) => textOf(message));

/** Waits for the turn that late answers start, and gives its request. */
export async function lateTurn(pi, count = 1) {
  const request = await pi.model.nextRequest((each) => lateResultsIn(each).length >= count);
  await pi.waitForIdle();
  return request;
}

/** Answers half of the open panel, kills pi, and answers the rest in `pi -c`. Gives the results that the model gets. */
export async function answerAcrossCrash(dying) {
  await answerHalf(dying);
  await crash(dying);
  const pi = await dying.resume();
  await pi.waitForPanel("half a na");
  answerRest(pi);
  return lateResultsIn(await lateTurn(pi));
}

/** The sidecar shows one questionnaire at a time, in order, so a recovered one would come before the demo's. */
export async function expectNothingOffered(pi) {
  const turns = pi.model.requests.length;
  await until(() => sockets(pi.scratch).some((name) => name.startsWith(`${pi.pid}-`)), "the sidecar to be ready");
  pi.send("/ask-demo");
  expect(await pi.waitFor(/▸|Enter save/)).toContain("Where should the filters go?");
  expect(pi.model.requests).toHaveLength(turns);
}

export function sessionFiles({ agentDir }) {
  const folder = join(agentDir, "sessions");
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  return names.map((name) => join(folder, name));
}
