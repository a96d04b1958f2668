// Our MCP server in the real terminals of the two agents that show forms, from `setup` to the model.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { startInbox } from "../cli/mcp/client.js";
import { missedOn } from "../support/missed.js";
import { until } from "../support/until.js";
import { ATTENDED_MS, waitForPanel } from "../support/waits.js";
import { addAgent } from "./support/agents.js";
import { OUR_TOOL } from "./support/model.js";
import { sendUntilOffered } from "./support/send-until-offered.js";

const SMALL = { cols: 80, rows: 24 };
const CACHE = {
  tab: "Cache",
  question: "Which cache?",
  context: "We run in three regions.\n\nSessions must outlive a deploy, and the old store loses them.",
  options: [
    {
      label: "Redis",
      description: "Already deployed, but each region would need a replica of its own",
      recommended: true,
    },
    { label: "Memcached" },
  ],
};
const CHECKS = {
  tab: "Checks",
  question: "Which checks?",
  multiSelect: true,
  options: [{ label: "Lint" }, { label: "Types" }],
};
const NAME = { tab: "Name", question: "What is it called?" };
const QUESTIONS = [CACHE, CHECKS, NAME];
const ANSWERED = {
  cancelled: false,
  answers: [
    { tab: "Cache", answer: "Memcached" },
    { tab: "Checks", answers: ["Types"] },
    { tab: "Name", custom: "atlas" },
  ],
};
const skipped = (questions) => ({ cancelled: false, answers: questions.map(({ tab }) => ({ tab, skipped: true })) });

/** Each step waits for its screen, and then presses a key. */
async function walk(terminal, steps) {
  for (const [shown, key] of steps) {
    expect(await terminal.waitFor(shown)).not.toContain("�");
    if (key.text) terminal.paste(key.text);
    else terminal.press(key);
  }
}

it("Claude Code's form can be read and answered, and Enter alone chooses nothing", async () => {
  const { model, setUp, openTerminal } = await addAgent("claude");
  await setUp("--no-hook");
  model.call(OUR_TOOL, { questions: QUESTIONS });
  model.call(OUR_TOOL, { questions: [CACHE] });
  const terminal = await openTerminal([], { ...SMALL, rows: 30 });
  await sendUntilOffered(terminal, model);
  await terminal.waitFor("3 questions");
  await sleep(ATTENDED_MS);
  await walk(terminal, [
    [/❯ Cache: +▸ not set\n +Which cache\? We run in three regions\./, "right"],
    ["❯ ◯ 1. Redis ★: Already deployed", "down"],
    ["❯ ◯ 2. Memcached", "enter"],
    ["❯ ↳ text", "down"],
    ["❯ ↳ details", "right"],
    [/old\n.*store loses them\..*a replica of its own/s, "left"],
    [/❯ ↳ details: +▸/, "down"],
    ["❯ Checks", "right"],
    ["❯ ☐ 1. Lint", "down"],
    ["❯ ☐ 2. Types", "enter"],
    ["❯ ↳ text", "enter"],
    ["❯ Name", { text: "atlas" }],
    [/❯ Name: +atlas/, "enter"],
    ["❯ Note to assistant", "enter"],
    [/❯ Chat about this: +.*No|❯ Chat about this: +☐/, "enter"],
    ["❯ Accept", "enter"],
  ]);
  expect(await model.nextResult()).toEqual(ANSWERED);

  await terminal.waitFor("❯ Cache");
  await sleep(ATTENDED_MS);
  const rows = ["Cache", "↳ text", "↳ details", "Note to assistant", "Chat about this", "Accept"];
  await walk(
    terminal,
    rows.map((row) => [`❯ ${row}`, "enter"]),
  );
  expect(await model.nextResult()).toEqual(skipped([CACHE]));
});

it("Codex's form keeps its order, and Enter alone chooses nothing; with an inbox running there is none", async () => {
  const { scratch, model, setUp, openTerminal } = await addAgent("codex");
  await setUp();
  const many = Array.from({ length: 11 }, (_, at) => ({
    ...(at === 0 ? CACHE : { question: `What is number ${at + 1}?` }),
    tab: `Tab ${at + 1}`,
  }));
  for (const questions of [QUESTIONS, many]) model.call(OUR_TOOL, { questions });
  const terminal = await openTerminal([], SMALL);
  await terminal.send();
  await terminal.waitFor("3 questions");
  await sleep(ATTENDED_MS);
  await walk(terminal, [
    [
      /Which cache\?.*loses them\.\n +› 1\. No choice.*\n +2\. Redis ★: Already.*of its\s+own\n +3\. Memcached/s,
      "down",
    ],
    ["› 2. Redis", "down"],
    ["› 3. Memcached", "enter"],
    ["Cache: Type something.", "enter"],
    [/Which checks\?\s+1\. Lint\s+2\. Types/, { text: "2" }],
    [/› 2\n/, "enter"],
    ["What is it called?", { text: "atlas" }],
    ["› atlas", "enter"],
    ["Note to assistant", "enter"],
    [/Chat about this.*› 1\. No\n/s, "enter"],
  ]);
  expect(await model.nextResult()).toEqual(ANSWERED);

  await terminal.waitFor("11 questions");
  await sleep(ATTENDED_MS);
  const inbox = await openInbox(scratch);
  model.callAfter("One more thing.", OUR_TOOL, { questions: [CACHE] });
  const titles = [
    "Tab 1",
    "Tab 1: Type something.",
    ...many.slice(1).map(({ tab }) => tab),
    "Note to assistant",
    "Chat about this",
  ];
  await walk(
    terminal,
    titles.map((title, at) => [new RegExp(`Field ${at + 1}/14.*\\n +${title}\\n`, "s"), "enter"]),
  );
  expect(await model.nextResult()).toEqual(skipped(many));

  await waitForPanel(inbox, `Codex “Ask me.” (${scratch.cwd}) asks · Cache`, { followsAnother: true });
  expect(inbox.screen()).toContain("One more thing.");
  expect(terminal.screen()).not.toContain("Field 1/");
  inbox.press("enter");
  expect((await model.nextResult()).answers).toEqual([{ tab: "Cache", answer: "Redis" }]);
});

it("beside the hook, interactive Claude Code has only its own tool, and a claude -p in its shell has ours", async () => {
  const { scratch, model, setUp, openTerminal } = await addAgent("claude");
  await setUp();
  const inbox = await startInbox(scratch);
  model.call(/^Bash$/, { command: "claude -p 'Ask me.' </dev/null" });
  model.call(OUR_TOOL, { questions: [CACHE] });
  const terminal = await openTerminal(["--allowedTools", "Bash"]);
  await terminal.send();
  await until(
    () => inbox.view,
    () => terminal.screen(),
    90_000,
  );
  expect(inbox.view.asker).toBe(`Claude Code “Ask me.” (${scratch.cwd})`);
  await inbox.send("confirm");
  expect((await model.nextResult()).answers).toEqual([{ tab: "Cache", answer: "Redis" }]);

  // By now the outer one's server has long been up.
  const isOuter = ({ tools }) => tools.includes("AskUserQuestion");
  const outer = await until(() => model.requests.filter(isOuter)[1]);
  const inner = model.requests.find((request) => !isOuter(request));
  expect(JSON.stringify(outer.body)).not.toContain("ask_user");
  expect(JSON.stringify(inner.body)).toContain("To offer choices, call ask_user");
});

it("Claude Code says where to answer, and the call that follows its time-out finds the draft", async () => {
  const { scratch, model, setUp, openTerminal } = await addAgent("claude");
  await setUp("--no-hook");
  const path = join(scratch.env.HOME, ".claude.json");
  const settings = JSON.parse(readFileSync(path, "utf8"));
  settings.mcpServers["ask-user"].timeout = 6000;
  writeFileSync(path, JSON.stringify(settings));
  const inbox = await startInbox(scratch);
  for (const _ of ["first", "again"]) model.call(OUR_TOOL, { questions: [NAME] });
  const terminal = await openTerminal();
  await sendUntilOffered(terminal, model);
  await inbox.waitForView();
  await inbox.draft("atl");
  await terminal.waitFor("Answer in the ask-sidecar inbox");
  expect(await model.nextResultText()).toContain("timed out");

  await until(() => inbox.notifications("view/open").length === 2);
  expect(inbox.view.editor.text).toBe("atl");
  await inbox.save("atlas");
  expect((await model.nextResult()).answers).toEqual([{ tab: "Name", custom: "atlas" }]);

  // Its cancellation for Esc is another than for a time-out.
  await terminal.waitFor(/Done.*· done/s);
  model.call(OUR_TOOL, { questions: [CACHE] });
  await terminal.send("Once more.");
  await inbox.waitForView();
  terminal.press("esc");
  await until(() => !inbox.view);
  expect(await missedOn(inbox)).toEqual([]);
});

it("after Esc in Gemini CLI, the same call has the draft, is listed once, and gets the answer", async () => {
  const { scratch, model, setUp, openTerminal } = await addAgent("gemini");
  await setUp();
  const inbox = await startInbox(scratch);
  model.call(OUR_TOOL, { questions: [NAME] });
  const terminal = await openTerminal();
  await terminal.send();
  await until(() => inbox.view, terminal.screen.bind(terminal), 90_000);
  await inbox.draft("atl");
  await terminal.waitFor("Answer in the ask-sidecar inbox");
  await sleep(ATTENDED_MS);
  terminal.press("esc");
  await terminal.waitFor("Request cancelled");

  model.call(OUR_TOOL, { questions: [NAME] });
  await terminal.send("Again.");
  expect(await model.nextResultText()).toContain("cancelled by user");
  await until(() => inbox.notifications("view/open").length === 2);
  expect(inbox.view.editor.text).toBe("atl");
  expect((await inbox.request("waiting/list")).items).toHaveLength(1);
  await inbox.save("atlas");
  expect((await model.nextResult()).answers).toEqual([{ tab: "Name", custom: "atlas" }]);
  expect(await missedOn(inbox)).toEqual([]);
});
