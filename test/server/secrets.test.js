import { describe, expect, test } from "vitest";
import { resultOf } from "../../protocol/result/result.ts";
import { waitUntilSaved } from "../support/journal.js";
import { connectToSocket, serveHere, startSidecar } from "../support/sidecar.js";
import { edit, send, startSupervised } from "../support/supervised.js";
import { LAYOUT } from "./calls.js";
import { openQuestionnaire } from "./open-questionnaire.js";

const TOKEN = { tab: "Token", question: "Which token?", secret: true, placeholder: "ghp_…" };
const CALL = { questions: [TOKEN, LAYOUT] };
const MASK = "••••••••";
const AGAIN = {
  page: 0,
  editor: { secret: true, text: "" },
  notice: expect.stringContaining("type this answer again"),
};
const review = { kind: "goTo", page: 2 };

test("a secret is masked everywhere but in the result's text, where it is exact", () => {
  const person = openQuestionnaire(CALL);
  expect(person.view.editor).toMatchObject({ secret: true, text: "", placeholder: "ghp_…" });
  expect(person.type(" pass ").do("tab", review).view.rows[0].text).toContain(MASK);
  expect(person.do("confirm").result.answers[0]).toEqual({ tab: "Token", custom: " pass " });
  expect(person.details.answers[0]).toMatchObject({ secret: true, custom: MASK });
  expect(JSON.parse(resultOf(person.details).text).answers).toEqual([{ tab: "Layout", skipped: true }]);
});

test.each([
  ["token \r\n", "token "],
  ["\ntoken\n\n", "token"],
  ["BEGIN\nkey\nEND\n", "BEGIN\nkey\nEND\n"],
])("the secret %j is sent as %j", (typed, custom) => {
  expect(openQuestionnaire(TOKEN).save(typed).result.answers).toEqual([{ tab: "Token", custom }]);
});

test("saving nothing keeps a secret, a draft left behind does not replace it, and `clear` drops it", () => {
  const person = openQuestionnaire(CALL).save("first").do("backTab");
  expect(person.view.rows[0]).toMatchObject({ text: MASK, actions: { select: "edit" } });
  expect(person.view.rows[0].actions).not.toHaveProperty("note");
  expect(person.do("select").view.editor).toMatchObject({ text: "", placeholder: expect.stringContaining("is kept") });
  person.type("half").do("leave", "select", "tab", "backTab", "select").save("");
  expect(person.do(review, "confirm").result.answers[0].custom).toBe("first");
  const cleared = openQuestionnaire(CALL).save("first").do("backTab", "clear", "select").save("");
  expect(cleared.do(review, "confirm").result.answers[0]).toEqual({ tab: "Token", skipped: true });
});

test("the warning is there unless the asker says that no model reads the result", async () => {
  const host = await serveHere();
  host.ask(CALL);
  expect((await host.waitForView()).secretWarning).toContain("model will receive");
  expect(await host.send({ kind: "goTo", page: 1 })).not.toHaveProperty("secretWarning");
  await host.send("decline");
  (await connectToSocket(host.socket)).ask(CALL, { readByModel: false });
  expect(await host.waitForView()).not.toHaveProperty("secretWarning");
});

test("auto mode leaves a call with a secret to the person", async () => {
  const host = await serveHere();
  await host.request("configure", { auto: true });
  const asked = host.ask({ ...TOKEN, reason: "It is set", options: [{ label: "From the shell", recommended: true }] });
  await host.send("decline");
  expect((await asked).details.ending).toBe("declined");
});

test("a time-out picks no option of a secret question, and sends no draft", () => {
  const options = [{ label: "From the shell", recommended: true }];
  const skipped = [{ tab: "Token", skipped: true, timedOut: true }];
  expect(openQuestionnaire({ ...TOKEN, options }).do("timeOut").result.answers).toEqual(skipped);
  expect(openQuestionnaire(TOKEN).type("half").do("timeOut").result.answers).toEqual(skipped);
});

describe("only a submit sends a secret", () => {
  const PICKED = [{ tab: "Layout", answer: "Sidebar" }];
  const CHAT = { kind: "chatAbout", page: 1 };

  /** The secret is saved and the other question answered. The screen is in Review. */
  async function answered(call, params) {
    const host = await startSidecar();
    const asked = host.ask(call, { key: "k", ...params });
    await host.waitForView();
    await host.save("hunter2");
    await host.send("confirm");
    return { host, asked };
  }

  async function expectWithheld(asked, ending) {
    const { text, result, details } = await asked;
    expect(details.ending).toBe(ending);
    expect(text).not.toContain("hunter2");
    expect(result.answers).toEqual(PICKED);
    expect(details.answers[0].kind).toBe("unanswered");
  }

  test.each([
    ["a decline", "declined", ["decline", "decline"]],
    ["a chat", "redirected", [{ kind: "goTo", page: 1 }, { kind: "move", by: -1, wrap: true }, "confirm"]],
  ])("not %s in the panel, whose history and undelivered result agree", async (_, ending, intents) => {
    const { host, asked } = await answered(CALL);
    await host.send(...intents);
    await expectWithheld(asked, ending);
    await expectWithheld(host.ask(CALL, { key: "k" }), ending);
    const { items } = await host.request("journal/search", { words: [], limit: 1 });
    expect(items[0].details.answers[0].kind).toBe("unanswered");
  });

  test.each([
    ["a decline", "declined", { kind: "decline", confirmed: true }],
    ["a chat", "redirected", CHAT],
  ])("not %s on the page, with the secret still in its box", async (_, ending, intent) => {
    const host = await serveHere({ showsAllQuestions: true });
    const asked = host.ask(CALL);
    await host.send({ kind: "check", page: 1, row: 0, checked: true });
    await host.send({ kind: "type", field: "custom", page: 0, row: 0, text: "hunter2", from: "" }, intent);
    await expectWithheld(asked, ending);
  });

  test("not a dismissed dialog", async () => {
    const host = await serveHere({ presents: "dialogs", notePrompts: false });
    const asked = host.ask(CALL);
    (await host.nextDialog()).type("hunter2");
    (await host.nextDialog()).pick(0);
    (await host.nextDialog()).dismiss();
    await expectWithheld(asked, "declined");
  });

  test("not a time-out", async () => {
    const { host, asked } = await answered({ ...CALL, timeoutSeconds: 2 });
    expect(host.view.page).toBe(2);
    await expectWithheld(asked, "timedOut");
  });

  test("not an interruption", async () => {
    const abort = new AbortController();
    const { asked } = await answered(CALL, { signal: abort.signal });
    abort.abort();
    await expectWithheld(asked, "interrupted");
  });

  test("though a decline still sends the options that were checked beside it", () => {
    const call = { questions: [{ ...TOKEN, multiSelect: true, options: ["From the shell"] }, LAYOUT] };
    const person = openQuestionnaire(call).do("select", { kind: "focus", row: 1 }, "select").save("hunter2");
    expect(person.do("decline").view.notice).toContain("Your answers so far are sent, but no secret.");
    expect(person.do("decline").result.answers).toEqual([{ tab: "Token", answers: ["From the shell"] }]);
  });
});

test("a draft pauses the countdown, and is not saved by a screen that never showed it", async () => {
  const host = await serveHere();
  host.ask({ ...CALL, timeoutSeconds: 600 });
  const { editor } = await host.waitForView();
  expect((await host.send({ kind: "draft", editor: editor.id, text: "half" })).countdown.paused).toBe(true);
  await host.request("configure", { presenter: { presents: "view" } });
  expect((await host.send({ kind: "turn", by: 1, wrap: true })).tabs[0].answered).toBe(false);
});

describe("a secret is asked again", () => {
  async function submitted() {
    const host = await serveHere();
    const asked = host.ask(CALL, { key: "k" });
    await host.waitForView();
    await host.save("first");
    await host.send("confirm", "confirm");
    await asked;
    return host;
  }

  test.each([false, true])("for a result that was not acknowledged, or is reopened (%s)", async (reopen) => {
    const host = await submitted();
    const asked = host.ask(CALL, { key: "k", reopen });
    expect(await host.waitForView()).toMatchObject(AGAIN);
    expect((await host.send("leave", review)).page).toBe(0);
    await host.send("select");
    await host.save("second");
    await host.send("confirm");
    expect((await asked).result.answers).toEqual([
      { tab: "Token", custom: "second" },
      { tab: "Layout", answer: "Sidebar" },
    ]);
  });

  test("and a time-out then does not call it skipped", async () => {
    const host = await submitted();
    const { result, details } = await host.ask({ ...CALL, timeoutSeconds: 1 }, { key: "k" });
    expect(details.ending).toBe("timedOut");
    expect(result.answers).toEqual([{ tab: "Layout", answer: "Sidebar" }]);
  });

  test("when it was on its way to a sidecar that died, though the host could replay it", async () => {
    const host = await startSupervised();
    const asked = host.ask(TOKEN, { key: "k" });
    const first = await host.nextView();
    await waitUntilSaved(host.scratch, TOKEN.question);
    await host.signal("SIGSTOP");
    const unheard = edit(first, "save", "first");
    await host.signal();
    await unheard;
    await edit(await host.nextView(), "save", "second");
    expect((await asked).answers).toEqual([{ tab: "Token", custom: "second" }]);
  });

  test("after each death of the sidecar, and no key is replayed without it", async () => {
    const host = await startSupervised();
    const asked = host.ask(CALL, { key: "k" });
    for (const round of ["one", "two"]) {
      const shown = await host.nextView();
      await edit(shown, "save", `secret ${round}`);
      await send(shown, "message");
      await edit(shown, "save", `message ${round}`);
      await waitUntilSaved(host.scratch, `message ${round}`);
      await host.signal("SIGSTOP");
      const unheard = Promise.all([review, { kind: "confirm" }].map((intent) => shown.send(intent)));
      await host.signal();
      await unheard;
      expect(shown.closed.aborted).toBe(true);
    }
    const shown = await host.nextView();
    expect(shown.view).toMatchObject(AGAIN);
    await edit(shown, "save", "third");
    await send(shown, review, "confirm");
    expect(await asked).toMatchObject({ answers: [{ custom: "third" }, { skipped: true }], message: "message two" });
  });
});
