// opencode in its terminal, with our plugin, and a screen on the shared sidecar.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runCommand } from "../../cli/command.js";
import { commandOf } from "../../support/processes.js";
import { attachScreen, sharedSidecarIn } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { addAgent } from "./agents.js";
import { listed, waitForKinds } from "./waits.js";

export const PERMISSION_DIALOG = "Permission required";

export const bash = (command, more) => ({ command, description: "Runs a step", ...more });

export const question = (text, labels = ["Yes", "No"], more = undefined) => ({
  question: text,
  header: text.slice(0, 12),
  options: labels.map((label) => ({ label, description: `It is ${label}.` })),
  ...more,
});

/** `config` is merged into opencode.json. */
export async function setUpOpencode({ flags = [], config = {} } = {}) {
  const agent = await addAgent("opencode");
  const { scratch, model } = agent;
  const path = join(scratch.env.HOME, ".config/opencode/opencode.json");
  const base = JSON.parse(readFileSync(path, "utf8"));
  Object.assign(base.provider.mock.models, {
    "gpt-5": {},
    second: { variants: { deep: { reasoningEffort: "high" } } },
  });
  scratch.write(path, { ...base, permission: { bash: "ask", edit: "ask", webfetch: "ask" }, ...config });
  await agent.setUp(...flags);

  const hooks = () => scratch.processes().filter((pid) => commandOf(pid).includes(" hook opencode"));
  const waitForHooksToEnd = () => until(() => hooks().length === 0, "the hooks to end");
  let prompts = 0;

  return {
    ...agent,
    hooks,
    hasFile: (name) => existsSync(join(scratch.cwd, name)),
    missed: async () => JSON.parse((await runCommand(scratch, ["history", "--missed", "--json"])).stdout),
    /** The texts of the user's messages in the model's latest request. */
    userMessages: () =>
      model.requests
        .at(-1)
        .body.messages.filter(({ role }) => role === "user")
        .map(({ content }) => (Array.isArray(content) ? content[0].text : content)),
    /** `go` sends a message, and `settle` waits until the turn is over and nothing is listed. */
    async open(...args) {
      const terminal = await agent.openTerminal(...args);
      return Object.assign(terminal, {
        go: () => terminal.send(`Step ${++prompts}.`),
        async settle() {
          await terminal.waitForGone(/esc interrupt|esc dismiss|Permission required/);
          await waitForHooksToEnd();
          await waitForKinds(scratch, []);
        },
      });
    },
    /** A screen with the one wait open. `row` is its entry in `list --json`, and `shown` all that its view holds. */
    async openWait(kind, text = "") {
      let rows;
      async function loneRow() {
        rows = await listed(scratch);
        return rows.length === 1 && rows[0].kind === kind && rows[0].question.includes(text) && rows[0];
      }
      const row = await until(loneRow, () => `a lone ${kind} with "${text}". The list has ${JSON.stringify(rows)}`);
      const screen = await attachScreen({ scratch, pid: await sharedSidecarIn(scratch) });
      await screen.open();
      return Object.assign(screen, { row, shown: JSON.stringify(screen.view) });
    },
  };
}
