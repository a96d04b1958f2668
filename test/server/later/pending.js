// Askers that take a late answer, on the hosts of sidecar.js.
import { until } from "../../support/until.js";

export const LATE = { key: "first", takesLateAnswer: true };

/** Asks with `wait: false`. Resolves once the asker may go on: `asked` is the ask, and `told` its `ask/pending`. */
export async function askForLater(asker, call, params) {
  const asked = asker.ask({ ...call, wait: false }, { ...LATE, ...params });
  return { asked, told: await asker.nextNotification("ask/pending") };
}

/** All that waits, once the asks so far have been taken. */
export async function listed(screen) {
  await screen.request("ping");
  return (await screen.request("waiting/list")).items;
}

/** Takes the questionnaire at this place in the list. Resolves with its view, on a screen that has views. */
export async function openListed(screen, index = 0) {
  const { id } = await until(async () => (await listed(screen))[index], "a questionnaire");
  await screen.request("waiting/open", { id });
  return screen.view;
}
