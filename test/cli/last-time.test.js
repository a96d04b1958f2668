// "Last time" on the screens of the command. test/client/panel/ has it in pi, and test/editors/ in the editors.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { oneFieldAtATime } from "../../cli/mcp/layouts/one-field-at-a-time.ts";
import { oneLineEach } from "../../cli/mcp/layouts/one-line-each.ts";
import { select } from "../../client/plain-dialogs.ts";
import { readCall } from "../../protocol/call/read-call.ts";
import { promptAt } from "../../server/presenters/dialogs/next-prompt.ts";
import { formOf } from "../../server/presenters/form-fields.ts";
import { begin } from "../../server/questionnaire/begin.ts";
import { makeScratch } from "../support/scratch.js";
import { waitForPanel } from "../support/waits.js";
import { inShell } from "./command.js";
import { askHeadless, openInbox } from "./inbox/open-inbox.js";
import { NEW, startMcp } from "./mcp/client.js";

const CHOOSE = "ask_sidecar choose 'Deploy where?' Staging Production";
const WHERE = { tab: "Target", question: "Deploy where?", options: ["Staging", "Production"] };
const LINE = /Last time, just now: Production/;

/** Gives the screen as it was before the keys. */
async function answer(scratch, script, keys) {
  const terminal = inShell(scratch, script);
  const screen = await waitForPanel(terminal, /▸|Your choice/);
  terminal.type(keys);
  expect((await terminal.exited).code).toBe(0);
  return screen;
}

test("a script's panel and the plain prompt show it in the same folder only, and never for a secret", async () => {
  const scratch = makeScratch();
  const elsewhere = { ...scratch, cwd: join(scratch.cwd, "other") };
  mkdirSync(elsewhere.cwd);
  const secret = "ask_sidecar input --secret 'Token?'";
  await Promise.all([answer(scratch, CHOOSE, "2\r"), answer(scratch, secret, "hunter2\r")]);
  const [here, plain, ...without] = await Promise.all([
    answer(scratch, CHOOSE, "2\r"),
    answer(scratch, `export TERM=dumb; ${CHOOSE}`, "2\r"),
    answer(elsewhere, CHOOSE, "\r"),
    answer(scratch, secret, "hunter2\r"),
  ]);
  expect(here).toMatch(/Last time, just now: Production\n+ ▸ ○ 1\. Staging/);
  expect(plain).toMatch(/Last time, just now: Production\n.*Your choice \[Staging\]:/s);
  expect(without.join()).not.toContain("Last time");
});

test("the inbox and MCP forms show it, and it is in no result", async () => {
  const inbox = await openInbox();
  const { scratch } = inbox;
  for (const shown of ["Deploy where?", LINE]) {
    const asker = askHeadless(scratch, WHERE);
    await waitForPanel(inbox, "▸ ○ 1. Staging");
    await inbox.waitFor(shown);
    inbox.type("2\r");
    expect((await asker.exited).stdout).not.toMatch(/last ?time/i);
    await inbox.waitForGone("▸");
  }
  const formIn = async (name) => {
    const mcp = await startMcp(NEW, { scratch, name });
    mcp.ask({ questions: [WHERE] });
    return mcp.forms.next();
  };
  for (const form of await Promise.all(["other-agent", "codex-mcp-client", "claude-code"].map(formIn))) {
    expect(Object.values(form.requestedSchema.properties)[0].description).toMatch(LINE);
  }
});

test("it never costs a form a page or a field, and never moves a dialog's text out of view", async () => {
  async function layOut(words, lastTimes) {
    const questionnaire = begin(readCall({ ...WHERE, context: "word ".repeat(words), title: "Release" }).call);
    const source = { questionnaire, status: { waiting: 0, lastTimes }, presenter: {} };
    const { dialog } = formOf(source, questionnaire.answers);
    const forms = [oneFieldAtATime, oneLineEach].map((layout) => layout.of(dialog));
    const ui = { fits: (text) => text.length < 400, showAbove() {}, select: vi.fn() };
    await select(ui, promptAt(source, { kind: "page" }).dialog);
    const [title] = ui.select.mock.lastCall;
    const shape = [...forms.map(({ properties }) => properties.map(({ name }) => name)), title.includes("more above")];
    return { shape, shows: [forms[0], forms[1].message, title].map((shown) => LINE.test(JSON.stringify(shown))) };
  }
  const lastTimes = [{ answer: "Production", at: Date.now() }];
  for (let words = 0; words < 200; words += 3) {
    expect((await layOut(words, lastTimes)).shape, `${words} words`).toEqual((await layOut(words)).shape);
  }
  expect((await layOut(3, lastTimes)).shows).toEqual([true, true, true]);
});
