import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { journalFiles, waitUntilSaved } from "../../support/journal.js";
import { attachScreen, connectToSocket, serveHere } from "../../support/sidecar.js";
import { EXTRAS, LAYOUT, NAME, THREE } from "../calls.js";

const DOWN = { kind: "move", by: 1, wrap: true };
const REVIEW = { kind: "goTo", page: 3 };

async function onTwoScreens(call, params, askParams) {
  const host = await serveHere({ screenName: "desk", reportsVisibility: true, ...params });
  const asked = host.ask(call, { key: "k", ...askParams });
  const phone = await attachScreen(host);
  await phone.open();
  return { host, phone, asked };
}

describe("two views", () => {
  test("share the answers, and each keeps its own page and cursor", async () => {
    const { host, phone } = await onTwoScreens(THREE);
    await phone.send(DOWN, "note");
    await phone.save("wide screens");
    await phone.send("confirm");
    const view = await host.waitForView(({ tabs }) => tabs[0].answered);
    expect(view).toMatchObject({ page: 0, cursor: 0, rows: [{}, { selected: true, note: "wide screens" }, {}, {}] });
    await host.send({ kind: "goTo", page: 1 }, DOWN, "select");
    expect(await phone.waitForView(({ rows }) => rows[1].selected)).toMatchObject({ page: 1, cursor: 0 });
  });

  test("end at the first ending, which is delivered once and says where it was", async () => {
    const { host, phone, asked } = await onTwoScreens({ questions: [LAYOUT] });
    const { id } = host;
    await phone.send(DOWN, "confirm");
    await expect(host.request("intent", { id, intent: { kind: "confirm" } })).rejects.toMatchObject({ code: -32602 });
    expect(await asked).toMatchObject({
      result: { answers: [{ answer: "Top bar" }] },
      details: { answeredOn: "phone" },
    });
    expect(host.notifications("view/close")).toEqual([{ id, ending: "submitted", answeredOn: "phone" }]);
    expect(phone.notifications("view/close")).toEqual([{ id, ending: "submitted" }]);
    expect((await host.ask({ questions: [LAYOUT] }, { key: "k" })).details.answeredOn).toBe("phone");
  });

  test("that submit in the same instant give one result", async () => {
    const { host, phone, asked } = await onTwoScreens({ questions: [LAYOUT] });
    await phone.send(DOWN);
    const submit = (screen) => screen.request("intent", { id: screen.id, intent: { kind: "confirm" } });
    const replies = await Promise.allSettled([submit(host), submit(phone)]);
    const winner = replies.findIndex(({ status }) => status === "fulfilled");
    expect(replies[1 - winner].status).toBe("rejected");
    const { result, details } = await asked;
    expect([details.answeredOn, result.answers[0].answer]).toEqual(winner ? ["phone", "Top bar"] : ["desk", "Sidebar"]);
  });

  test.each([
    ["that had not shown a change", (revision) => revision - 1, true],
    ["that does not say what it has shown", () => undefined, true],
    ["that had shown it", (revision) => revision, false],
  ])("a submit from one %s", async (_, seenAt, isHeld) => {
    const { host, phone, asked } = await onTwoScreens(THREE);
    await host.send(REVIEW);
    await phone.send({ kind: "goTo", page: 0 }, "select");
    const { revision } = await host.request("view/sync", { id: host.id });
    await host.request("intent", { id: host.id, intent: { kind: "confirm" }, seen: seenAt(revision) });
    expect(host.view?.notice).toBe(
      isHeld ? "This was changed on another screen. Look it over, then go on." : undefined,
    );
    if (isHeld) await host.send("confirm");
    expect((await asked).result.answers[0]).toMatchObject({ answer: "Sidebar" });
  });

  test("an editor starts from the draft of any screen, and one that is open is not changed", async () => {
    const host = await serveHere();
    const asked = host.ask({ questions: [NAME] });
    await host.waitForView();
    await host.draft("Orders");
    const phone = await attachScreen(host);
    expect((await phone.open()).editor.text).toBe("Orders");
    const { editor } = host.view;
    await phone.draft("Orders and returns");
    const view = await host.waitForView(({ notice }) => notice);
    expect([view.editor, view.notice]).toEqual([editor, "On another screen: “Orders and returns” Enter adds it here."]);
    expect((await host.save("Orders")).editor.text).toBe("Orders and returns");
    await host.save("Orders and returns");
    expect((await asked).result.answers[0].custom).toBe("Orders and returns");
  });

  test("text that both typed for one field is shown together before it is saved", async () => {
    const { host, phone } = await onTwoScreens({ questions: [NAME, LAYOUT] });
    await host.draft("from the desk");
    await phone.draft("from the phone");
    await waitUntilSaved(host.scratch, '["from the phone"]');
    expect(await phone.save("from the phone")).toMatchObject({
      page: 0,
      editor: { text: "from the desk\nfrom the phone" },
    });
  });

  test("an empty editor neither saves over another screen's answer, nor does so by turning the page", async () => {
    const { host, phone } = await onTwoScreens({ questions: [NAME, LAYOUT] });
    const other = await attachScreen(host);
    await other.open();
    await host.save("Orders");
    expect((await phone.save("")).editor.text).toBe("Orders");
    expect((await other.send({ kind: "goTo", page: 2 })).rows[0].text).toBe("“Orders”");
  });

  test("what the loser was still typing is kept for a reopening", async () => {
    const { host, phone, asked } = await onTwoScreens({ questions: [LAYOUT] });
    const { editor } = await phone.send("message");
    const { id } = phone;
    await host.send("confirm");
    await asked;
    await phone.request("intent", { id, intent: { kind: "draft", editor: editor.id, text: "but wait" }, late: true });
    host.ask(undefined, { key: "k", reopen: true });
    expect((await host.send("message")).editor.text).toBe("but wait");
  });

  test("a secret that is being typed on one reaches neither the other nor the journal", async () => {
    const { host, phone, asked } = await onTwoScreens({ questions: [{ ...NAME, secret: true }, LAYOUT] });
    await phone.draft("hunter2");
    expect((await host.send({ kind: "goTo", page: 2 })).rows[0].selected).toBe(false);
    await phone.save("hunter2");
    await phone.send("select");
    await waitUntilSaved(host.scratch, '"selected":[0]');
    await phone.send("confirm", "confirm");
    expect((await asked).result.answers[0].custom).toBe("hunter2");
    const files = journalFiles(host.scratch).map((path) => readFileSync(path, "utf8"));
    const frames = [host, phone].flatMap((screen) =>
      ["view/patch", "ask/ended"].map((name) => screen.notifications(name)),
    );
    expect(JSON.stringify([files, frames])).not.toContain("hunter2");
  });

  test("the host's model explains for the other", async () => {
    const handlers = { explain: () => ({ text: "It is always in view." }) };
    const { phone } = await onTwoScreens({ questions: [LAYOUT] }, { explains: true, handlers });
    await phone.send("explain");
    await phone.save("");
    await phone.waitForView(({ rows }) => rows[0].explanation?.text === "It is always in view.");
  });
});

describe("the agent's last message", () => {
  test("goes with the asker's name to the screens that lack its transcript", async () => {
    const shownAs = { name: "builder", cwd: "/srv/shop" };
    const { host, phone } = await onTwoScreens(THREE, {}, { shownAs, background: "Two tests \x1b[31mfail." });
    expect(phone.view).toMatchObject({ asker: "builder (/srv/shop)", background: "Two tests fail." });
    expect([host.view.asker, host.view.background]).toEqual([undefined, undefined]);
  });

  test("is cut to its last 16 KB, at a whole character", async () => {
    const host = await serveHere();
    (await connectToSocket(host.socket)).ask(THREE, { background: `start ${"語".repeat(9000)} end` });
    expect((await host.waitForView()).background).toBe(`…${"語".repeat(5460)} end`);
  });
});

describe("beside dialogs", () => {
  const inDialogs = (call) => onTwoScreens(call, { presents: "dialogs" });

  test("Review is shown again if an answer has changed under it", async () => {
    const { host, phone, asked } = await inDialogs({
      questions: [LAYOUT, { ...LAYOUT, tab: "Other", question: "And the search?" }],
    });
    (await host.nextDialog()).pick(0);
    (await host.nextDialog()).pick(0);
    const review = await host.nextDialog();
    await phone.send(DOWN, "select");
    review.pick(0);
    const again = await host.nextDialog();
    expect(again.body).toMatch(/changed on another screen[\s\S]*Layout: 2\. Top bar/);
    again.pick(0);
    expect((await asked).result.answers.map(({ answer }) => answer)).toEqual(["Top bar", "Sidebar"]);
  });

  test("a lone question says what else would be sent", async () => {
    const { host, phone, asked } = await inDialogs({ questions: [LAYOUT] });
    const list = await host.nextDialog();
    await phone.send("message");
    await phone.save("not on Friday");
    list.pick(1);
    const again = await host.nextDialog();
    expect(again.body).toContain("Note to assistant: not on Friday");
    again.pick(1);
    expect((await asked).result).toMatchObject({ message: "not on Friday", answers: [{ answer: "Top bar" }] });
  });

  test("a box comes back with the text of both", async () => {
    const { host, phone } = await inDialogs({ questions: [NAME, LAYOUT] });
    const box = await host.nextDialog();
    await phone.save("Orders");
    box.type("Sales");
    expect((await host.nextDialog()).value).toBe("Orders\nSales");
  });

  test("the open one is withdrawn when another screen answers", async () => {
    const { host, phone, asked } = await inDialogs({ questions: [LAYOUT] });
    const list = await host.nextDialog();
    await phone.send("confirm");
    await asked;
    expect(list.signal.aborted).toBe(true);
    expect(host.notifications("attention").at(-1)).toMatchObject({ active: false, answeredOn: "phone" });
  });
});

test("a form submits only its own values", async () => {
  let submit;
  const handlers = { "dialog/form": () => new Promise((resolve) => (submit = resolve)) };
  const call = { questions: [LAYOUT, EXTRAS] };
  const { host, phone, asked } = await onTwoScreens(call, { presents: "form", multiPick: true, handlers });
  await phone.send("note");
  await phone.save("typed elsewhere");
  submit({ action: "submit", values: { q2: [1] } });
  expect((await asked).result.answers).toEqual([
    { tab: "Layout", skipped: true },
    { tab: "Extras", answers: ["PDF"] },
  ]);
  await waitUntilSaved(host.scratch, '"note:0:0":"typed elsewhere"');
});
