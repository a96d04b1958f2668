import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { TOOL } from "../../protocol/call/tool.ts";
import { runCommand } from "../cli/command.js";
import { askForLater, LATE } from "../server/later/pending.js";
import { cleanUp } from "../support/cleanup.js";
import { waitUntilSaved } from "../support/journal.js";
import { sidecarOf, signal, waitUntilGone } from "../support/processes.js";
import { RELEASED } from "../support/release.js";
import { attachScreen, CLI, connectToSocket } from "../support/sidecar.js";
import { textSoFar } from "../support/text-so-far.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import {
  BRIEFLY,
  CACHE,
  DROP,
  LONG,
  NAME,
  PAST_THE_TIME_OUT_MS,
  RELEASE,
  RELEASE_ANSWERS,
  THREE_CHOICES,
  THREE_QUESTIONS,
  TOKEN,
} from "./support/calls.js";
import { openInbox } from "./support/inbox.js";
import { holdKey } from "./support/typist.js";
import { startVsCode } from "./support/vscode.js";

let code;
beforeAll(async () => {
  code = await startVsCode();
});
afterEach(async () => {
  try {
    await code.widget.waitFor({ state: "hidden" });
  } finally {
    expect(await code.reset()).toEqual([]);
  }
});
afterAll(cleanUp);

/** The text of the reading pane, if it is open. */
const paneText = () =>
  code.inside(({ vscode }) =>
    vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === "ask-sidecar")?.document.getText(),
  );

const toast = (text) => code.page.locator(".notifications-toasts").getByText(text);

async function typeAndAccept(text) {
  await code.type(text);
  await code.press("Enter");
}

/** Opens an empty editor. The call is made with the first key in it. */
async function askOnceTyping(call) {
  await code.command("workbench.action.files.newUntitledFile");
  await code.page.locator(".monaco-editor.focused").waitFor();
  await code.inside(({ vscode, ask }, call) => {
    const typing = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
      if (kind !== vscode.TextEditorSelectionChangeKind.Keyboard) return;
      typing.dispose();
      ask(call);
    });
  }, call);
}

test("another extension asks three questions, and gets the answers", async () => {
  await code.ask(THREE_QUESTIONS);
  await code.dialog("Where should the filters go?");
  expect(await code.widget.innerText()).toMatch(/They are used on every visit\..*1\. Sidebar ★\s+Always in view/s);
  expect(await until(paneText)).toContain("┌────┬─────────┐\n│    │ results │");
  await code.press("ArrowDown");
  await code.press("Enter");
  await code.dialog("Which extras do you want?");
  await code.row("Dark mode").click();
  await code.row("CSV export").click();
  await code.widget.getByRole("button", { name: "OK" }).click();
  await code.dialog("What should the page be called?");
  await typeAndAccept("Größe 検索");
  await code.dialog("Submit");
  await code.press("Enter");
  expect(await code.result()).toEqual({
    cancelled: false,
    answers: [
      { tab: "Layout", answer: "Top bar" },
      { tab: "Extras", answers: ["Dark mode", "CSV export"] },
      { tab: "Name", custom: "Größe 検索" },
    ],
  });
  await until(async () => !(await paneText()));

  await code.ask(THREE_QUESTIONS);
  await code.dialog(/Where should the filters go\?.*Last time, .*Top bar/s);
  expect(await code.widget.locator(".monaco-list-row.focused").innerText()).toContain("Sidebar");
  await code.press("Escape");
  await code.result();
});

test("it has every released command", async () => {
  const commands = await code.inside(({ vscode }) => vscode.commands.getCommands());
  expect(commands).toEqual(expect.arrayContaining(RELEASED.vscode.commands));
});

test("the demo is in the command palette, and Escape in a list declines with the answers so far", async () => {
  await code.press("F1");
  await code.widget.waitFor();
  await code.type("Ask Sidecar: Demo");
  await code.row("Ask Sidecar: Demo").click();
  await code.dialog("Where should the filters go?");
  await code.press("Enter");
  await code.dialog("Which extras belong in the first release?");
  await code.press("Escape");
  await code.page.getByText('{"cancelled":true,"answers":[{"tab":"Layout","answer":"Sidebar"}]').first().waitFor();
});

test("Escape in a text box leads to a list, and the box comes back with its draft", async () => {
  await code.ask(NAME);
  await code.dialog("What is it called?");
  await code.type("half a thou");
  await code.press("Escape");
  await code.row("Type something.").click();
  await code.dialog("Press 'Enter' to confirm");
  await typeAndAccept("ght");
  expect((await code.result()).answers).toEqual([{ tab: "Name", custom: "half a thought" }]);
});

test("the close button dismisses", async () => {
  await code.ask(CACHE);
  await code.dialog("Which cache?");
  await code.widget.getByRole("button", { name: "Dismiss" }).click();
  expect(await code.result()).toMatchObject({ cancelled: true, answers: [] });
});

test("a click elsewhere leaves the picker open, on the recommended option", async () => {
  await code.ask(CACHE);
  await code.dialog("Which cache?");
  await code.page.mouse.click(700, 650);
  await code.widget.locator("input[type=text]").click();
  await code.press("Enter");
  expect((await code.result()).answers).toEqual([{ tab: "Cache", answer: "Memcached" }]);
});

test("a question that the command palette pushed aside waits in the status bar, with its checks", async () => {
  await code.ask({ questions: [THREE_QUESTIONS.questions[1]] });
  await code.dialog("Which extras do you want?");
  await code.row("Saved searches").click();
  await code.press("F1");
  const waiting = code.page.locator(".statusbar").getByText("A question waits");
  await waiting.waitFor();
  await code.press("Escape");
  await code.widget.waitFor({ state: "hidden" });
  await waiting.click();
  await code.dialog("Which extras do you want?");
  await code.row("CSV export").click();
  await code.widget.getByRole("button", { name: "OK" }).click();
  expect((await code.result()).answers).toEqual([{ tab: "Extras", answers: ["Saved searches", "CSV export"] }]);
  await waiting.waitFor({ state: "hidden" });
});

test("a text box that was pushed aside comes back with its text", async () => {
  await code.ask(NAME);
  await code.dialog("What is it called?");
  await code.type("half a thou");
  await code.press("F1");
  await code.page.locator(".statusbar").getByText("A question waits").waitFor();
  await code.type("Show Waiting Question");
  await code.row("Show Waiting Question").click();
  await code.dialog("What is it called?");
  await typeAndAccept("ght");
  expect((await code.result()).answers[0].custom).toBe("half a thought");
});

test("a question that arrives during typing takes none of the keys", async () => {
  await askOnceTyping(NAME);
  await code.page.keyboard.type("1 2 3 4 5 6 \n", { delay: 50 });
  await code.dialog("What is it called?");
  await typeAndAccept("meant");
  expect((await code.result()).answers[0].custom).toBe("meant");
  expect(await code.inside(({ vscode }) => vscode.window.activeTextEditor.document.getText())).toBe("1 2 3 4 5 6 \n");
  await code.command("workbench.action.revertAndCloseActiveEditor");
});

test("a question that arrives during typing in a terminal steps aside, unanswered", async () => {
  await code.inside(({ vscode }) => vscode.window.createTerminal("typing", "/bin/cat").show());
  await code.page.locator(".xterm.focus").waitFor();
  await code.ask(NAME);
  const waiting = code.page.locator(".statusbar").getByText("A question waits");
  await until(async () => {
    await code.type("x");
    return waiting.isVisible();
  }, "the question to step aside");
  await code.page.locator(".xterm.focus").waitFor();
  await code.press("Enter");
  await waiting.click();
  await code.dialog("What is it called?");
  await typeAndAccept("meant");
  expect((await code.result()).answers[0].custom).toBe("meant");
  await code.command("workbench.action.terminal.killAll");
});

test("a time-out withdraws the picker", async () => {
  await code.ask({ ...CACHE, timeoutSeconds: 4 });
  await code.dialog("Which cache?");
  expect((await code.result()).answers).toEqual([{ tab: "Cache", answer: "Memcached", timedOut: true }]);
  await code.page.locator(".statusbar").getByText("The question timed out").waitFor();
});

test("the countdown waits while typing holds the question back, and runs once it is shown", async () => {
  await askOnceTyping({ ...CACHE, ...BRIEFLY });
  await code.page.keyboard.type("1".repeat(PAST_THE_TIME_OUT_MS / 100), { delay: 100 });
  expect(code.waiting("ended")).toEqual([]);
  await code.widget.filter({ hasText: "Which cache?" }).waitFor();
  expect((await code.result()).answers[0].timedOut).toBe(true);
  await code.command("workbench.action.revertAndCloseActiveEditor");
});

test("the countdown waits while the question is in the status bar", async () => {
  await code.ask({ ...CACHE, ...BRIEFLY });
  await code.widget.filter({ hasText: "Which cache?" }).waitFor();
  await code.press("F1");
  await sleep(PAST_THE_TIME_OUT_MS);
  expect(code.waiting("ended")).toEqual([]);
  await code.press("Escape");
  await code.page.locator(".statusbar").getByText("A question waits").click();
  expect((await code.result()).answers[0].timedOut).toBe(true);
});

test("the countdown waits while a box has text in it", async () => {
  await code.ask({ ...NAME, ...BRIEFLY });
  await code.dialog("What is it called?");
  await code.type("half a thou");
  await sleep(PAST_THE_TIME_OUT_MS);
  expect(code.waiting("ended")).toEqual([]);
  await typeAndAccept("ght");
  expect((await code.result()).answers).toEqual([{ tab: "Name", custom: "half a thought" }]);
});

test("the countdown runs again after the sidecar dies", async () => {
  await code.ask({ ...CACHE, timeoutSeconds: 4 });
  await code.dialog("Which cache?");
  const first = await sidecarOf(code.hostPid);
  await code.closedBy(() => signal(first, "SIGKILL"));
  expect((await code.result()).answers[0].timedOut).toBe(true);
});

/** Cancels the call in front, and waits until the window has heard. */
async function withdraw() {
  const news = code.page.locator(".statusbar").getByText("withdrawn");
  await news.waitFor({ state: "hidden" });
  await code.cancel();
  await news.waitFor();
  expect(await code.result()).toMatchObject({ interrupted: true });
}

// Each case has a question of its own, because the same question would come back with the last one's draft.
test.each([
  ["at once", "Why is it slow?", (act) => act()],
  ["late", "Why is it late?", (act) => code.whileWindowLags(act)],
])("a withdrawn box whose keys arrive %s takes the whole sentence, and the next none", async (_, question, link) => {
  await code.ask({ question });
  await code.ask(DROP);
  await code.dialog(question);
  await link(async () => {
    await code.type("the index ");
    await withdraw();
  });
  await code.page.keyboard.type("is missing\n", { delay: 100 });
  await toast(/withdrawn. Not sent: the index is missing$/).waitFor();
  await code.dialog("Drop the production table?");
  await code.row("2. No").click();
  expect((await code.result()).answers[0].answer).toBe("No");
});

test("keys that arrive late are no pause: a withdrawn box closes with all of them once they stop", async () => {
  await code.ask({ question: "Why does it hang?" });
  await code.dialog("Why does it hang?");
  await code.type("the index ");
  await withdraw();
  await code.whileWindowLags(() => code.page.keyboard.type("is missing on the orders table", { delay: 100 }));
  await toast(/withdrawn. Not sent: the index is missing on the orders table$/).waitFor();
});

test("it shows the call's title, plain text and a placeholder, and a catch-all asks for its note", async () => {
  await code.ask(RELEASE);
  await code.dialog("Ship this `flag`?");
  expect(await code.widget.innerText()).toContain("Release plan · Two short questions.");
  await code.row("Something else").click();
  await code.dialog("Say what you have in mind");
  await typeAndAccept("next week");
  await code.dialog("What is it called?");
  await code.widget.getByPlaceholder("Atlas").waitFor();
  await typeAndAccept("Finder");
  await code.dialog("Submit");
  await until(async () => (await paneText())?.includes("✎ next week"));
  await code.press("Enter");
  expect((await code.result()).answers).toEqual(RELEASE_ANSWERS);
});

test("a secret is masked, with the warning, and a box that was left does not keep it", async () => {
  await code.ask(TOKEN);
  await code.dialog("The model will receive this answer");
  expect(await code.widget.innerText()).not.toContain("can't hide");
  await code.type("swordfish");
  await code.press("Escape");
  await code.row("Type something.").click();
  await code.dialog("The model will receive this answer");
  expect(await code.widget.locator("input[type=password]").inputValue()).toBe("");
  await typeAndAccept("hunter2");
  expect((await code.result()).answers[0].custom).toBe("hunter2");
});

test("a withdrawn box does not hand a secret back, and the next box is not masked", async () => {
  await code.ask(TOKEN);
  await code.ask({ question: "Why is it hidden?" });
  await code.dialog("Which token?");
  await code.type("hunt");
  await withdraw();
  await typeAndAccept("er2");
  await code.dialog("Why is it hidden?");
  expect(await code.widget.locator("input[type=text]").inputValue()).toBe("");
  await typeAndAccept("habit");
  expect((await code.result()).answers[0].custom).toBe("habit");
  expect(await toast("Not sent").count()).toBe(0);
});

async function openList(count) {
  await code.widget.getByRole("button", { name: "List Waiting Questions" }).click();
  await code.widget.getByPlaceholder("Pick one to answer now").waitFor();
  expect(await code.widget.innerText()).toContain(`${count} waiting`);
}

test("the waiting list takes a question out of turn, and the box that was left keeps its text", async () => {
  await code.ask({ question: "Who is it for?" });
  await code.dialog("Who is it for?");
  await code.type("half a thou");
  await code.ask({ ...DROP, requiresHuman: false, timeoutSeconds: 90 });
  await until(async () => JSON.parse((await runCommand(code.scratch, ["list", "--json"])).stdout).length === 2);
  await code.command("askSidecar.listWaiting");
  await code.row("Drop the production table?").waitFor();
  const about = `code-server · ${code.scratch.cwd} · just now · 0/1`;
  expect((await code.widget.locator(".monaco-list-row").allInnerTexts()).map((row) => row.split(/\n+/))).toEqual([
    ["Who is it for?", about],
    ["Drop the production table?", `${about} · 1:30 paused`],
  ]);
  await code.press("Escape");
  await code.dialog("Press 'Enter' to confirm");
  // An earlier test's news stays for five seconds.
  const news = code.page.locator(".statusbar").getByText("withdrawn");
  await news.waitFor({ state: "hidden" });

  await openList(2);
  await code.press("ArrowDown");
  await code.press("Enter");
  await code.row("Yes, drop it").waitFor();
  await code.press("Enter");
  await code.dialog("Yes, drop it");
  expect([await news.count(), await toast("Not sent").count()]).toEqual([0, 0]);
  await code.row("2. No").click();
  expect((await code.result()).answers[0].answer).toBe("No");
  await code.dialog("Who is it for?");
  await typeAndAccept("ght");
  expect((await code.result()).answers[0].custom).toBe("half a thought");
});

test("after the waiting list, a second Escape declines nothing and a queued countdown runs again", async () => {
  await code.ask(DROP);
  await code.ask({ ...CACHE, ...BRIEFLY });
  await code.dialog("Drop the production table?");
  await openList(2);
  await code.press("Escape");
  await code.row("Yes, drop it").waitFor();
  await code.press("Escape");
  expect((await code.result()).answers).toEqual([{ tab: "Cache", answer: "Memcached", timedOut: true }]);
  await code.row("2. No").click();
  expect((await code.result()).answers[0].answer).toBe("No");
});

test("a question that is answered in the inbox says so, hands its text back, and is in the history", async () => {
  const inbox = await openInbox(code.scratch);
  await code.ask({ question: "Which port?" });
  await code.dialog("Which port?");
  await code.type("eighty ");
  expect(await waitForPanel(inbox)).toContain(`code-server (${code.scratch.cwd}) asks`);
  inbox.type("8080\r");
  await code.widget.filter({ hasText: "The question was answered in the inbox." }).waitFor();
  await typeAndAccept("one");
  await toast(/answered in the inbox. Not sent: eighty one$/).waitFor();
  expect((await code.result()).answers[0].custom).toBe("8080");
  const history = await runCommand(code.scratch, ["history", "--json", "8080"]);
  expect(JSON.parse(history.stdout)).toMatchObject([
    { asker: { name: "code-server", cwd: code.scratch.cwd }, details: { answeredOn: "inbox" } },
  ]);
});

test("a question for later is in the status bar and last in the list, and keeps its text when it is left", async () => {
  const socket = await code.inside(() => process.env.ASK_SIDECAR_SOCKET);
  const asker = await connectToSocket(socket);
  const status = code.page.locator(".statusbar");
  const forLater = status.getByText("1 question for later");
  const { asked } = await askForLater(asker, { question: "Which region?" }, { origin: "scout" });
  await forLater.waitFor();
  expect(await code.widget.isVisible()).toBe(false);

  await code.ask(DROP);
  await code.dialog("Drop the production table?");
  await openList(2);
  expect((await code.widget.locator(".monaco-list-row").allInnerTexts()).map((row) => row.split(/\n+/))).toEqual([
    ["Drop the production table?", expect.stringMatching(/0\/1$/)],
    ["Which region?", "scout · just now · 0/1 · for later"],
  ]);
  await code.row("Which region?").click();
  await code.dialog("scout asks: Which region?");
  await code.type("north");
  await code.press("Escape");
  await code.dialog("Chat about this");
  await code.row("Later").click();
  await code.dialog("Drop the production table?");
  expect([await status.getByText("left for later").count(), await toast("Not sent").count()]).toEqual([0, 0]);
  await code.row("2. No").click();
  await code.result();

  // It is waited for again, and then left for later on another screen.
  asker.ask({ question: "Which region?" }, { ...LATE, key: "again", joins: LATE.key, origin: "scout" });
  await code.dialog("scout asks: Which region?");
  await forLater.waitFor({ state: "hidden" });
  await code.type(" by");
  const phone = await attachScreen({ scratch: code.scratch, pid: await sidecarOf(code.hostPid) });
  await phone.open();
  await phone.send({ kind: "later", confirmed: true });
  await code.widget.filter({ hasText: "The question was left for later in phone." }).waitFor();
  await typeAndAccept(" north");
  await toast(/left for later in phone. Not sent: north by north$/).waitFor();

  await code.command("askSidecar.show");
  await code.row("Which region?").click();
  await code.dialog("scout asks: Which region?");
  await typeAndAccept("west");
  expect((await asked).result.answers[0].custom).toBe("north by northwest");
  await forLater.waitFor({ state: "hidden" });
});

test("a question for later leaves the status bar with its sidecar", async () => {
  const forLater = code.page.locator(".statusbar").getByText("1 question for later");
  await askForLater(await connectToSocket(await code.inside(() => process.env.ASK_SIDECAR_SOCKET)), NAME, {
    key: "lost",
  });
  await forLater.waitFor();
  signal(await sidecarOf(code.hostPid), "SIGKILL");
  await forLater.waitFor({ state: "hidden" });
});

const holdEnter = (pause) => holdKey(() => void code.press("Enter"), pause);

test.each([250, 660])("a held Enter that repeats after %i ms answers one dialog", async (pause) => {
  await code.ask(THREE_CHOICES);
  await code.dialog("First?");
  await holdEnter(pause);
  await code.dialog("Second?");
  await code.press("Escape");
  expect(await code.result()).toMatchObject({ cancelled: true, answers: [{ tab: "One", answer: "A" }] });
});

test("a held Enter does not answer the next questionnaire", async () => {
  await code.ask(CACHE);
  await code.ask(DROP);
  await code.dialog("Which cache?");
  await holdEnter(660);
  expect((await code.result()).answers[0].answer).toBe("Memcached");
  expect(code.waiting("ended")).toEqual([]);
  await code.dialog("Drop the production table?");
  await code.row("2. No").click();
  expect((await code.result()).answers[0].answer).toBe("No");
});

test("Enter pressed for each dialog as it appears goes through", async () => {
  await code.ask(THREE_CHOICES);
  await code.dialog("First?");
  for (const text of ["First?", "Second?", "Third?", "Submit"]) {
    await code.widget.filter({ hasText: text }).waitFor();
    await code.press("Enter");
    await sleep(200);
  }
  expect((await code.result()).answers.map(({ answer }) => answer)).toEqual(["A", "A", "A"]);
});

test("icons, links and markup in a call stay text", async () => {
  const hostile = "$(bug) [run](command:workbench.action.quit) <b>x</b>";
  const options = [{ label: hostile, description: hostile }];
  await code.ask({ questions: [{ tab: "T", question: hostile, context: hostile, options }] });
  await code.dialog("run");
  const shown = (await code.widget.innerText()).replaceAll("\u200b", "");
  expect(shown.split(hostile).length - 1).toBeGreaterThanOrEqual(4);
  expect(await code.widget.locator(".codicon-bug, .quick-input-message a, b").count()).toBe(0);
  await code.press("Enter");
  expect((await code.result()).answers[0].answer).toBe(hostile);
});

test("a long question and its preview are whole in an editor, and the options stay in view", async () => {
  await code.ask(LONG);
  await code.dialog("A very long question.");
  expect(await until(paneText)).toMatch(/THE-END.*line 300/s);
  await code.row("No").first().click();
  expect((await code.result()).answers[0].answer).toBe("No");
});

test("a refused call is an error that lists its problems", async () => {
  await code.ask({ questions: [{ tab: "Empty" }] });
  expect((await code.failure()).message).toMatch(/refused.*questions\[0\]/s);
});

test("ask_user is a language-model tool, which can be answered or cancelled", async () => {
  const tool = await code.inside(({ vscode }) => vscode.lm.tools.find(({ name }) => name === "ask_user"));
  expect(tool).toMatchObject(TOOL);
  const invoke = () =>
    code.inside(({ vscode, reportEnd }, input) => {
      globalThis.invocation = new vscode.CancellationTokenSource();
      const result = vscode.lm.invokeTool("ask_user", { input }, globalThis.invocation.token);
      reportEnd(result.then(({ content }) => content[0].value));
    }, CACHE);
  await invoke();
  await code.dialog("Which cache?");
  await code.row("Redis").click();
  expect((await code.result()).answers).toEqual([{ tab: "Cache", answer: "Redis" }]);

  await invoke();
  await code.dialog("Which cache?");
  await code.inside(() => globalThis.invocation.cancel());
  await code.widget.waitFor({ state: "hidden" });
  const { text, error } = await code.next("ended");
  expect(text ?? error.message).toMatch(/"interrupted":true|Canceled/);
});

async function killSidecar() {
  const old = await sidecarOf(code.hostPid);
  signal(old, "SIGKILL");
  await waitUntilGone(old);
  await sidecarOf(code.hostPid);
  // The dialog that comes back looks like the old one, so there is nothing to wait for.
  await sleep(2500);
}

test("when the sidecar dies, the question comes back with its answers and its draft", async () => {
  await code.ask({ questions: [{ tab: "Owner", question: "Who owns it?" }, ...NAME.questions] });
  await code.dialog("Who owns it?");
  await typeAndAccept("the platform team");
  await code.dialog("What is it called?");
  await code.type("half a thou");
  await waitUntilSaved(code.scratch, "the platform team");
  await killSidecar();
  await code.dialog("What is it called?");
  await typeAndAccept("ght");
  await code.dialog("Submit");
  await code.press("Enter");
  expect((await code.result()).answers).toEqual([
    { tab: "Owner", custom: "the platform team" },
    { tab: "Name", custom: "half a thought" },
  ]);
});

test("when the sidecar dies, a list keeps its filter", async () => {
  await code.ask(CACHE);
  await code.dialog("Which cache?");
  await code.type("Redi");
  await killSidecar();
  await code.dialog("Which cache?");
  await code.press("Enter");
  expect((await code.result()).answers).toEqual([{ tab: "Cache", answer: "Redis" }]);
});

test("when the sidecar dies, a list keeps its checks", async () => {
  await code.ask({ questions: [THREE_QUESTIONS.questions[1]] });
  await code.dialog("Which extras do you want?");
  await code.row("Saved searches").click();
  await code.widget.getByText("1 Selected").waitFor();
  await killSidecar();
  await code.dialog("Which extras do you want?");
  await code.row("CSV export").click();
  await code.widget.getByRole("button", { name: "OK" }).click();
  expect((await code.result()).answers).toEqual([{ tab: "Extras", answers: ["Saved searches", "CSV export"] }]);
});

test("a sentence typed through the sidecar's death is whole, and its Enter answers", async () => {
  await code.ask({ question: "What does the fox do?" });
  await code.dialog("What does the fox do?");
  await code.type("the quick ");
  let typed = "the quick ";
  let restarting = true;
  const restart = killSidecar().finally(() => {
    restarting = false;
  });
  while (restarting) {
    await code.page.keyboard.type("fox ", { delay: 30 });
    typed += "fox ";
  }
  await restart;
  await typeAndAccept("jumps");
  expect((await code.result()).answers[0].custom).toBe(`${typed}jumps`);
});

test("a box that comes back changed after the sidecar's death hands over its text", async () => {
  await code.ask({ questions: [{ question: "Which store?" }, { question: "Why that one?" }] });
  await code.ask(DROP);
  await code.dialog("Which store?");
  await typeAndAccept("the old cluster");
  await code.dialog("Why that one? (1 more waiting)");
  await code.type("it is already there");
  await code.cancel(1);
  expect(await code.result()).toMatchObject({ interrupted: true });
  await waitUntilSaved(code.scratch, "the old cluster");
  await killSidecar();
  await toast(/Not sent: it is already there$/).waitFor();
  await code.dialog("Why that one?");
  await typeAndAccept("habit");
  await code.dialog("Submit");
  await code.press("Enter");
  expect((await code.result()).answers.map(({ custom }) => custom)).toEqual(["the old cluster", "habit"]);
});

/** A command line for `ask-sidecar ask` with no terminal of its own, and a wait for its result. */
function headlessAsk(name) {
  const [call, out] = [code.scratch.write("call.json", CACHE), join(code.scratch.root, name)];
  return {
    line: `node ${CLI} ask ${call} >${out} 2>&1`,
    async answerRedis() {
      await code.dialog("Which cache?");
      await code.row("Redis").click();
      const text = await until(() => textSoFar(out).match(/\{.*\}/)?.[0]);
      expect(JSON.parse(text).answers).toEqual([{ tab: "Cache", answer: "Redis" }]);
    },
  };
}

test("a task asks in a picker", async () => {
  const { line, answerRedis } = headlessAsk("task.json");
  await code.inside(async ({ vscode }, line) => {
    const execution = new vscode.ShellExecution(line);
    await vscode.tasks.executeTask(
      new vscode.Task({ type: "shell" }, vscode.TaskScope.Workspace, "ask", "test", execution),
    );
  }, line);
  await answerRedis();
});

test("a script in a terminal asks in a picker, also after the window reloads", async () => {
  const before = headlessAsk("before.json");
  await code.inside(({ vscode }, line) => {
    const terminal = vscode.window.createTerminal("agent");
    terminal.show();
    terminal.sendText(line);
  }, before.line);
  await before.answerRedis();

  const oldSidecar = await sidecarOf(code.hostPid);
  await code.page.reload();
  await code.started();
  await waitUntilGone(oldSidecar);
  await sidecarOf(code.hostPid);
  const after = headlessAsk("after.json");
  const agent = ({ vscode }, line) => {
    const terminal = vscode.window.terminals.find(({ name }) => name === "agent");
    terminal?.sendText(line);
    return terminal !== undefined;
  };
  await until(() => code.inside(agent, after.line), "the old terminal");
  await after.answerRedis();
});

test("a sidecar that is missing gives a clear error", async () => {
  await code.inside(({ vscode }) => {
    const script = vscode.Uri.joinPath(
      vscode.extensions.getExtension("pi-ask-sidecar.ask-sidecar").extensionUri,
      "sidecar.cjs",
    );
    return vscode.workspace.fs.delete(script);
  });
  await code.ask(CACHE);
  await code.dialog("Which cache?");
  signal(await sidecarOf(code.hostPid), "SIGKILL");
  expect((await code.failure()).message).toMatch(/did not decline.*MODULE_NOT_FOUND/s);
});
