import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startRpcPi } from "../../support/pi.js";
import { sidecarOf, signal, waitUntilGone } from "../../support/processes.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { ATTENDED_MS } from "../../support/waits.js";
import { EXTRAS, LAYOUT, NAME } from "../dialog-calls.js";

const NO_NOTES = { askUser: { notePrompts: false } };

/** Has the model make a call, once the turn before is over, and gives its first dialog. */
async function ask(pi, call) {
  await until(async () => !(await pi.command({ type: "get_state" })).data.isStreaming, "pi to be idle");
  pi.model.script(askUser(call));
  pi.send("Ask me.");
  return pi.nextDialog();
}

function pick(dialog, text) {
  expect(dialog.options).toContainEqual(expect.stringContaining(text));
  dialog.reply(dialog.options.find((option) => option.includes(text)));
}

// Old pi has no `ctx.mode`, and in RPC mode it starts a session twice.
describe.each(LINES)("on $name pi in RPC mode", (line) => {
  test("a client answers three questions, with notes and a review", async () => {
    const pi = await startRpcPi(line);
    const next = () => pi.nextDialog();
    const layout = await ask(pi, { questions: [LAYOUT, EXTRAS, NAME] });
    expect(layout.title).toBe("[1/3] Where should the filters go?\n\n1. Sidebar:\n┌──┬────┐\n└──┴────┘");
    expect(layout.options).toEqual([
      "1. Sidebar — Always in view",
      "2. Top bar ★",
      "Type something.",
      "Chat about this",
      "Skip",
      "Later",
    ]);
    pick(layout, "Sidebar");
    (await next()).reply("collapsible");
    (await next()).reply("1, sync, PDF");
    (await next()).reply("");
    (await next()).dismiss();
    (await next()).reply("Atlas");

    // pi's text box can't start with the old text, so an empty reply keeps it and a dash clears it.
    for (const [entry, text] of [
      ["Note to assistant", "keep it small"],
      ["Note to assistant", ""],
      ["(Extras)", "a mistake"],
      ["a mistake", "-"],
    ]) {
      pick(await next(), entry);
      (await next()).reply(text);
    }
    pick(await next(), "Submit");
    expect(await pi.model.nextResult()).toEqual({
      cancelled: false,
      answers: [
        { tab: "Layout", answer: "Sidebar", notes: { Sidebar: "collapsible" } },
        { tab: "Extras", answers: ["Dark mode", "Sync"], custom: "PDF" },
        { tab: "Name", custom: "Atlas" },
      ],
      message: "keep it small",
    });
  });

  test("a time-out, an abort and a new session each withdraw the dialog; late replies change nothing", async () => {
    const pi = await startRpcPi(line, NO_NOTES);
    const withdrawal = () => pi.nextEvent(({ method, message }) => method === "notify" && /withdrawn/.test(message));
    const details = async () => (await pi.nextEvent("tool_execution_end")).result.details;

    const timedOut = await ask(pi, { questions: [LAYOUT], timeoutSeconds: 0.5 });
    expect(timedOut.title).toContain("times out in 1 s");
    expect((await pi.model.nextResult()).answers).toEqual([{ tab: "Layout", answer: "Top bar", timedOut: true }]);
    expect((await details()).ending).toBe("timedOut");
    await withdrawal();

    const aborted = await ask(pi, { questions: [LAYOUT] });
    await pi.command({ type: "abort" });
    expect((await details()).ending).toBe("interrupted");
    await withdrawal();

    const left = await ask(pi, { questions: [LAYOUT] });
    expect(await pi.command({ type: "new_session" })).toMatchObject({ success: true });
    await withdrawal();

    const open = await ask(pi, { questions: [{ ...LAYOUT, tab: "Again" }] });
    expect(open.title).not.toContain("waiting");
    pick(timedOut, "Sidebar");
    aborted.dismiss();
    pick(left, "Sidebar");
    pick(open, "Top bar");
    expect(await pi.model.nextResult(({ toolResults }) => toolResults[0].includes("Again"))).toEqual({
      cancelled: false,
      answers: [{ tab: "Again", answer: "Top bar" }],
    });
    // The session that was left did not run on unseen.
    expect(JSON.stringify(pi.model.requests.map(({ messages }) => messages.at(-1)))).not.toContain("interrupted");
    expect(pi.events.filter(({ type }) => type === "extension_error")).toEqual([]);
  });
});

describe.each(DEFAULT_LINES)("on $name pi in RPC mode", (line) => {
  test("a client that cancels every text box still answers, and only dismissing a list declines", async () => {
    const pi = await startRpcPi(line);
    async function nextList() {
      const dialog = await pi.nextDialog();
      if (dialog.method === "select") return dialog;
      dialog.dismiss();
      return nextList();
    }
    pick(await ask(pi, { questions: [LAYOUT, EXTRAS, NAME] }), "Top bar");
    for (const row of ["Export", "Sync", "Done", "Skip", "Submit"]) pick(await nextList(), row);
    const layout = { tab: "Layout", answer: "Top bar" };
    expect(await pi.model.nextResult()).toEqual({
      cancelled: false,
      answers: [layout, { tab: "Extras", answers: ["Export", "Sync"] }, { tab: "Name", skipped: true }],
    });

    pick(await ask(pi, { questions: [LAYOUT, EXTRAS] }), "Top bar");
    (await nextList()).dismiss();
    expect(await pi.model.nextResult()).toMatchObject({ cancelled: true, answers: [layout] });
  });

  test("a client that cancels every dialog at once has declined nothing, but one that takes a second has", async () => {
    const pi = await startRpcPi(line);
    (await ask(pi, { questions: [NAME] })).dismiss();
    (await pi.nextDialog()).dismiss();
    expect(await pi.model.nextResultText()).toContain("nobody to ask");

    const list = await ask(pi, { questions: [LAYOUT] });
    await sleep(ATTENDED_MS);
    list.dismiss();
    expect((await pi.model.nextResult()).guidance).toContain("The user declined");
  });

  test("a reply that is off the list or of the wrong shape is an error, and the next call works", async () => {
    const pi = await startRpcPi(line, NO_NOTES);
    for (const [question, reply] of [
      [LAYOUT, "Sidebar"],
      [LAYOUT, 0],
      [LAYOUT, null],
      [NAME, { text: "Atlas" }],
    ]) {
      (await ask(pi, { questions: [question] })).reply(reply);
      const error = await pi.model.nextResultText();
      expect(error).toContain("This is not a decline.");
      expect(error).toContain(`pi's client replied ${JSON.stringify(reply)}`);
    }
    pick(await ask(pi, { questions: [LAYOUT] }), "Sidebar");
    expect((await pi.model.nextResult()).answers).toEqual([{ tab: "Layout", answer: "Sidebar" }]);
  });

  test("an answer counts after an hour over the dialog, and a client that leaves ends the sidecar", async () => {
    const scratch = makeScratch();
    const log = scratch.write("skipped", "");
    const preload = JSON.stringify(join(ROOT, "test/client-pi/fixtures/skip-time.cjs"));
    const env = { NODE_OPTIONS: `--require ${preload}`, SKIPPED_TIME_LOG: log };
    const pi = await startRpcPi(line, { ...NO_NOTES, scratch, env });
    const dialog = await ask(pi, { questions: [LAYOUT] });
    const sidecar = await sidecarOf(pi.pid);
    for (const pid of [pi.pid, sidecar]) {
      signal(pid, "SIGUSR2");
      await until(() => readFileSync(log, "utf8").includes(`${pid}\n`), "the clock to jump");
    }
    pick(dialog, "Sidebar");
    expect((await pi.model.nextResult()).answers).toEqual([{ tab: "Layout", answer: "Sidebar" }]);

    await ask(pi, { questions: [LAYOUT] });
    pi.child.stdin.end();
    await pi.exited;
    await waitUntilGone(sidecar);
  });
});

describe.each(DEFAULT_LINES)("on $name pi in RPC mode", (line) => {
  test("the call's title, plain text, a catch-all's note and a secret's warnings reach the client", async () => {
    const pi = await startRpcPi(line, NO_NOTES);
    const questions = [
      { tab: "Ship", question: "Ship **this** `flag`?", options: ["Yes", "Something else"] },
      { tab: "Token", question: "Which token?", secret: true, placeholder: "ghp_…" },
    ];
    const ship = await ask(pi, { title: "Release", description: "Two **short** questions.", questions });
    expect(ship.title).toBe("[1/2] Ship this `flag`?\n\nRelease\n\nTwo short questions.");
    pick(ship, "Something else");
    (await pi.nextDialog()).reply("next week");
    const token = await pi.nextDialog();
    expect(token.title).toMatch(/can't hide a secret.*The model will receive/s);
    expect(token.placeholder).toBe("ghp_…");
    token.reply("hunter2");
    const review = await pi.nextDialog();
    expect(review.title).toContain("✎ next week");
    expect(JSON.stringify(review)).not.toContain("hunter2");
    pick(review, "Submit");
    expect((await pi.model.nextResult()).answers).toMatchObject([
      { answer: "Something else", notes: { "Something else": "next week" } },
      { custom: "hunter2" },
    ]);
  });
});
