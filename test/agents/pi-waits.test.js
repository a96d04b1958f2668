// What pi waits for besides our own tool: a reply to its closing question, and another extension's dialog.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { runCommand } from "../cli/command.js";
import { openInbox, openRow } from "../cli/inbox/open-inbox.js";
import { askForLater, endPending } from "../client-pi/later/pending.js";
import { filesHolding } from "../server/waits/agent-waits.js";
import { pick } from "../support/calls.js";
import { callTool, makeGate } from "../support/model.js";
import { LINES, NEW, startPi, startPrintPi, startRpcPi } from "../support/pi.js";
import { commandOf, signal, waitUntilGone } from "../support/processes.js";
import { ROOT } from "../support/scratch.js";
import { openInSharedSidecar, sharedSidecarIn } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { listed, waitForKinds } from "./support/waits.js";

const GATE = join(ROOT, "test/client-pi/fixtures/gate.ts");
const QUESTION = "The tests pass.\n\nShall I push the branch?";
const SETTINGS = { compaction: { keepRecentTokens: 1 }, retry: { baseDelayMs: 10 } };

const start = (line) => startPi(line, { extensions: [GATE], settings: SETTINGS });
const hasSharedSidecar = ({ scratch }) => scratch.processes().some((pid) => commandOf(pid).endsWith("--shared"));
/** Longer than pi takes to start the shared sidecar for a turn that has ended. */
const outlastListing = () => sleep(600);

const missed = async (scratch) => (await runCommand(scratch, ["history", "--missed"])).stdout;
const userMessages = (pi) =>
  pi.session().flatMap(({ message }) => (message?.role === "user" ? message.content[0].text : []));

async function say(pi, text, ...steps) {
  pi.model.script(...steps);
  pi.send(text);
  await pi.model.nextRequest(({ prompt }) => prompt === text);
}

async function endInQuestion(pi, text = "Go on.") {
  await say(pi, text, QUESTION);
  return (await waitForKinds(pi.scratch, ["reply"]))[0];
}

/** Resolves with the screen that replied, once the sidecar has the reply. */
async function reply(pi, text) {
  const screen = await openInSharedSidecar(pi.scratch);
  await screen.save(text);
  return screen;
}

describe.each(LINES)("on $name pi", (line) => {
  it("a closing question is listed, and the reply arrives once as plain text beside a draft", async () => {
    const pi = await start(line);
    await say(pi, "Run the tests.", "The tests pass.");
    await pi.waitForIdle();
    await outlastListing();
    expect(hasSharedSidecar(pi)).toBe(false);

    const inbox = await openInbox(pi.scratch);
    expect(await endInQuestion(pi)).toMatchObject({ asker: "pi “Run the tests.”" });
    pi.paste("my draft");
    await pi.waitFor("my draft");
    expect(await openRow(inbox, 1, "Shall I push the branch?")).toContain("The tests pass.");
    pi.model.script(QUESTION);
    inbox.type("/greet");
    inbox.press("enter");
    await pi.model.nextRequest(({ prompt }) => prompt === "/greet");
    await pi.waitForIdle();
    await waitForKinds(pi.scratch, ["reply"]);
    await reply(pi, "!touch made");
    await pi.model.nextRequest(({ prompt }) => prompt === "!touch made");
    await waitForKinds(pi.scratch, []);
    await pi.waitForIdle();

    expect(userMessages(pi)).toEqual(["Run the tests.", "Go on.", "/greet", "!touch made"]);
    expect(pi.screen()).toContain("my draft");
    expect(pi.scrollback()).not.toMatch(/The command ran|▸/);
    expect(pi.bells).toBe(0);
    expect(await missed(pi.scratch)).toBe("");
  });

  it("the row leaves with the next message, a change of branch or session, a reload, and pi", async () => {
    const pi = await start(line);
    for (const [at, text] of ["No, wait.", "/to-start", "/reload", "/new", "/quit"].entries()) {
      await endInQuestion(pi, `Step ${at}.`);
      pi.send(text);
      await waitForKinds(pi.scratch, []);
      if (text === "/reload") await pi.waitFor("Reloaded");
      if (text === "/new") await pi.waitFor("New session started");
      if (text === "No, wait.") await pi.waitForIdle();
    }
    await pi.exited;
    expect(await missed(pi.scratch)).toBe("");

    const resumed = await pi.resume();
    await endInQuestion(resumed, "Once more.");
    resumed.kill();
    await waitForKinds(pi.scratch, []);
  });

  it("only a turn that has settled is listed", async () => {
    const pi = await start(line);
    await say(pi, "Abort this.", { text: ["Shall I go on?", makeGate()] });
    await pi.waitFor("Shall I go on?");
    pi.press("esc");
    await pi.waitForIdle();
    const [first, second] = [makeGate(), makeGate()];
    await say(pi, "Fail once.", { text: "Is it broken?", cutOff: true }, { text: ["Is it mended?", first] });
    await pi.waitFor("Is it mended?");
    pi.model.script({ text: ["Working on it.", second] });
    pi.send("And then this.");
    await pi.waitFor("And then this.");
    first.open();
    await pi.waitFor("Working on it.");
    second.open();
    await pi.waitForIdle();
    await outlastListing();
    expect(hasSharedSidecar(pi)).toBe(false);
  });

  it("a reply waits for a compaction, and one that pi does not take is kept", async () => {
    const pi = await start(line);
    await endInQuestion(pi);
    const summary = makeGate();
    pi.model.when(({ tools }) => tools.length === 0, { text: [summary, "A summary."] });
    pi.send("/compact");
    await pi.model.nextRequest(({ tools }) => tools.length === 0);
    await reply(pi, "Yes, push it.");
    summary.open();
    await pi.model.nextRequest(({ prompt, tools }) => tools.length > 0 && prompt === "Yes, push it.");
    await pi.waitForIdle();

    await endInQuestion(pi, "And now?");
    await reply(pi, "Swallow this.");
    await until(async () => (await missed(pi.scratch)).includes("Swallow this."), "the reply to be missed", 40_000);
    expect(await missed(pi.scratch)).not.toContain("Yes, push it.");
  });

  it("a message in pi wins over a reply at the same time, and our side's death changes nothing", async () => {
    const pi = await start(line);
    await endInQuestion(pi);
    // pi is stopped while both answer, so it finds the two side by side.
    signal(pi.pid, "SIGSTOP");
    await reply(pi, "From the inbox.");
    pi.burst("\x1b[200~From pi.\x1b[201~\r");
    signal(pi.pid, "SIGCONT");
    await until(() => userMessages(pi).includes("From pi."));
    const copies = () => userMessages(pi).filter((text) => text === "From the inbox.").length;
    const isKept = async () => (await missed(pi.scratch)).includes("From the inbox.");
    await until(async () => copies() > 0 || (await isKept()), "the reply to arrive or be kept", 40_000);
    await pi.waitForIdle();
    expect(copies()).toBe((await isKept()) ? 0 : 1);

    await endInQuestion(pi, "Next.");
    const killed = await sharedSidecarIn(pi.scratch);
    signal(killed, "SIGKILL");
    await waitUntilGone(killed);
    await waitForKinds(pi.scratch, ["reply"]);
    const frozen = await sharedSidecarIn(pi.scratch);
    signal(frozen, "SIGSTOP");
    await say(pi, "Never mind.");
    await pi.waitForIdle();
    signal(frozen, "SIGCONT");
    await waitForKinds(pi.scratch, []);
  });
});

it("our own pending question is the turn's only row, and a chat about a question gets a row", async () => {
  const pi = await start(NEW);
  await askForLater(pi, pick(), "I have asked you. Which one do you want?");
  await pi.waitForIdle();
  await outlastListing();
  await waitForKinds(pi.scratch, ["question"]);
  pi.model.script("What would you like to know about them?");
  await endPending(pi, "up", "enter");
  await waitForKinds(pi.scratch, ["reply"]);

  pi.model.when(({ tools }) => tools.length === 0, JSON.stringify(pick()));
  pi.send("/answer");
  await pi.waitForPanel();
  await waitForKinds(pi.scratch, ["question"]);
});

it("a turn with no terminal lists nothing", async () => {
  const printing = await startPrintPi(NEW, "Go on.", { script: [QUESTION] });
  expect((await printing.exited).stdout).toContain("Shall I push");
  expect(hasSharedSidecar(printing)).toBe(false);
  for (const line of LINES) {
    const pi = await startRpcPi(line, {
      extensions: [GATE],
      script: [callTool("bash", { command: "true" }), QUESTION],
    });
    pi.send("Go on.");
    (await pi.nextDialog()).reply("Let it run");
    await pi.nextEvent("agent_end");
    await outlastListing();
    expect(hasSharedSidecar(pi)).toBe(false);
  }
});

it("another extension's dialog can be read until it closes, and none of ours is listed", async () => {
  const pi = await start(NEW);
  await pi.ask(pick());
  await waitForKinds(pi.scratch, ["question"]);
  pi.press("enter");
  await pi.result();
  for (const [command, title] of [
    ["/ask-user history", "Questions on this branch"],
    ["/ask-user", "Who answers"],
  ]) {
    pi.send(command);
    await pi.waitFor(title);
    await outlastListing();
    pi.press("esc");
    await pi.waitForGone(title);
  }
  expect(hasSharedSidecar(pi)).toBe(false);

  const inbox = await openInbox(pi.scratch);
  const command = "TOKEN=hunter2 sleep 600";
  await say(pi, "Deploy.", { text: "I will deploy it now.", ...callTool("bash", { command }) });
  await waitForKinds(pi.scratch, ["approval"]);
  await waitForPanel(inbox, `Run ${command}`);
  expect(inbox.screen()).toContain("I will deploy it now.");
  inbox.type("y");
  inbox.press("enter");
  expect(filesHolding(pi.scratch.stateDir, "hunter2")).toEqual([]);
  expect(await listed(pi.scratch)).toHaveLength(1);
  pi.press("enter");
  await waitForKinds(pi.scratch, []);
  pi.press("esc");
  await pi.waitFor(/aborted/i);

  await say(pi, "Again.", callTool("bash", { command }));
  await waitForKinds(pi.scratch, ["approval"]);
  signal(await sharedSidecarIn(pi.scratch), "SIGKILL");
  pi.press("down", "enter");
  await pi.waitFor("The gate blocked it.");
  await waitForKinds(pi.scratch, []);
});
