// Codex in its terminal after `setup`, and the steps that its tests share.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runCommand } from "../../cli/command.js";
import { openInbox, openRow } from "../../cli/inbox/open-inbox.js";
import { commandOf } from "../../support/processes.js";
import { announcements, attachScreen } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { addAgent } from "./agents.js";
import { processesIn } from "./codex-daemon.js";
import { waitForKinds } from "./waits.js";

export const APPROVAL_DIALOG = "Press enter to confirm or esc to cancel";

/** A call of `exec_command` that needs the person's permission. */
export const escalated = (cmd) => ({ cmd, sandbox_permissions: "require_escalated", justification: "It is needed." });

/** `settings` are lines for the top of config.toml. */
export async function setUpCodex({ flags = [], settings = "" } = {}) {
  const agent = await addAgent("codex");
  const { scratch, model } = agent;
  const config = join(scratch.env.HOME, ".codex/config.toml");
  const changeConfig = (change) => scratch.write(config, change(readFileSync(config, "utf8")));
  changeConfig((text) => `${settings}\n${text}`);
  await agent.setUp(...flags);
  const running = (words) => processesIn(scratch).filter((pid) => commandOf(pid).includes(words));
  const rows = (...kinds) => waitForKinds(scratch, kinds);
  let prompts = 0;

  async function open(...args) {
    const terminal = await agent.openTerminal(...args);
    /** Resolves with the row, once the turn waits with this kind. */
    async function provoke(kind, prompt = `Step ${++prompts}.`) {
      await terminal.send(prompt);
      return (await rows(kind))[0];
    }
    /** Resolves with the row, once Codex's own dialog shows too. */
    async function askToRun(command) {
      model.call("exec_command", escalated(command));
      const row = await provoke("approval");
      await terminal.waitFor(APPROVAL_DIALOG);
      return row;
    }
    return Object.assign(terminal, { provoke, askToRun });
  }

  /** Opens the one row in a new inbox, and gives `use` that terminal. */
  async function inInbox(shown, use) {
    const inbox = await openInbox(scratch, { rows: 60 });
    // A reply does not open by itself.
    if ((await inbox.waitFor(/Enter open| asks\b/)).includes("Enter open")) await openRow(inbox, 1, shown);
    else await waitForPanel(inbox, shown);
    await use(inbox);
    inbox.kill("SIGTERM");
    await inbox.exited;
  }

  /** Types the text and Enter at the one row. `meanwhile` runs after the submit. Resolves with whether Codex took it. */
  async function answer(shown, text, meanwhile) {
    const screen = await attach();
    const count = async (mark) => {
      const { items } = await screen.request("journal/search", { words: [], limit: 100, endings: true });
      return items.filter((item) => item[mark]).length;
    };
    const notTakenBefore = await count("isNotTaken");
    await inInbox(shown, async (inbox) => {
      inbox.type(`${text}\r`);
      await inbox.waitFor(" asked:");
      await meanwhile?.();
    });
    await until(async () => (await count("awaited")) === 0, "Codex to take the answer or leave it");
    return (await count("isNotTaken")) === notTakenBefore;
  }

  const sharedSidecar = () => until(() => announcements(scratch).find(({ shared }) => shared), "the shared sidecar");
  const attach = async () => attachScreen({ scratch, pid: (await sharedSidecar()).pid });

  return {
    ...agent,
    open,
    rows,
    inInbox,
    answer,
    running,
    changeConfig,
    sharedSidecar,
    attach,
    adapter: (otherThan) => until(() => running(" hook codex").find((pid) => pid !== otherThan), "the adapter"),
    read: (name) => readFileSync(join(scratch.cwd, name), "utf8"),
    doctor: async () => (await runCommand(scratch, ["doctor"])).stdout.match(/^Codex .*/gm).join("\n"),
  };
}

/** The texts that the model has had from the user, by its latest request. */
export const userMessages = ({ requests }) =>
  requests
    .at(-1)
    .body.input.filter(({ role }) => role === "user")
    .flatMap(({ content }) => content.map(({ text }) => text));
