import { OUR_TOOL } from "./model.js";

/** Claude Code takes a prompt before its servers are up, and the model then has no tool of ours. */
export async function sendUntilOffered(terminal, model) {
  for (let turn = 1; ; turn++) {
    await terminal.send(`Ask me, try ${turn}.`);
    if ((await model.nextRequest()).tools.some((name) => OUR_TOOL.test(name))) return;
    await terminal.waitFor(new RegExp(`try ${turn}\\.\\s+● Done.*· done`, "s"));
  }
}
