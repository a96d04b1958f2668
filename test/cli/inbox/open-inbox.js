import { setTimeout as sleep } from "node:timers/promises";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { inTerminal, startCommand } from "../command.js";

export const yesOrNo = (question, more) => ({ tab: "Go", question, options: ["Yes", "No"], ...more });

export async function openInbox(scratch = makeScratch(), size = undefined) {
  const inbox = inTerminal(scratch, ["inbox"], size);
  await until(() => inbox.scrollback().includes("The inbox is open."), inbox.screen.bind(inbox));
  return Object.assign(inbox, { scratch });
}

/** A host of its own for each agent, as an editor or a pi has. They ask in this order. */
export async function askFromHosts(scratch, calls, params) {
  const hosts = await Promise.all(
    Object.keys(calls).map((screenName) => startSidecar({ scratch, screenName, ...params })),
  );
  const agents = {};
  for (const [at, [name, call]] of Object.entries(calls).entries()) {
    const asked = hosts[at].ask(call, { key: name, shownAs: { name, cwd: `/srv/${name}` } });
    await hosts[at].waitForView();
    agents[name] = Object.assign(hosts[at], { asked });
  }
  return agents;
}

export const askHeadless = (scratch, call, env) =>
  startCommand(scratch, ["ask", "--name", "cron"], { input: JSON.stringify(call), env });

export const focusedLine = (terminal) => terminal.lines().findLast((line) => line.includes("▸"));

/** Longer than the key that closed a questionnaire is ignored for. */
export const pastTheLastKey = () => sleep(800);

/** Opens the row with this number, and waits until its question takes keys. */
export async function openRow(terminal, number, expected) {
  await terminal.waitFor("Enter open");
  terminal.press(`${number}`, "enter");
  await terminal.waitForGone("Enter open");
  return waitForPanel(terminal, expected, { followsAnother: true });
}
