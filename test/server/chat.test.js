import { expect, test } from "vitest";
import { database } from "../support/calls.js";
import { attachFile } from "../support/images.js";
import { attachScreen, serveHere, startSidecar } from "../support/sidecar.js";
import { EXTRAS, LAYOUT, NAME } from "./calls.js";
import { crash } from "./journal/drafts.js";
import { openQuestionnaire } from "./open-questionnaire.js";

const CALL = { questions: [LAYOUT, EXTRAS] };
const CHAT_ROW = { kind: "focus", row: EXTRAS.options.length + 1 };
const AGAIN = { key: "again", startsFrom: "chat" };

/** Picks the sidebar, and has `end` act on the chat row of the second question. */
async function chat(host, end = () => host.send("confirm")) {
  const asked = host.ask(CALL, { key: "chat" });
  await host.send("confirm", CHAT_ROW);
  await end();
  return asked;
}

test("a redirect is about the open tab, and no other ending is about any", () => {
  const onChatRow = () => openQuestionnaire(CALL).do("confirm", CHAT_ROW);
  expect(onChatRow().do("confirm").result).toMatchObject({ chatRedirect: true, about: "Extras" });
  expect(onChatRow().do("decline", "decline").result).not.toHaveProperty("about");
});

test("select on the chat row takes the person's point, and leaving that editor redirects nothing", () => {
  const person = openQuestionnaire(CALL).do("confirm", CHAT_ROW, "select");
  expect(person.view).toMatchObject({ editor: { field: "message" }, actions: { save: "chat" } });
  person.type("Why PDF").do("leave");
  expect(person.details).toBeUndefined();
  expect(person.do("select").view.editor.text).toBe("Why PDF");
  expect(person.save("Why PDF?").result).toMatchObject({ chatRedirect: true, about: "Extras", message: "Why PDF?" });
});

test("the note to the assistant still only saves, with the cursor on the chat row", () => {
  const person = openQuestionnaire(CALL).do("confirm", CHAT_ROW, "select", "leave", "message").save("Be brief");
  expect([person.details, person.view.message]).toEqual([undefined, "Be brief"]);
});

test("a point that would leave typed text out warns first, and is kept", () => {
  const person = openQuestionnaire(CALL).do("note").type("half").do("leave", "tab", CHAT_ROW, "select").save("Why?");
  expect([person.details, person.view.notice]).toEqual([undefined, expect.stringContaining("again goes on")]);
  expect(person.do("confirm").result).toMatchObject({ about: "Extras", message: "Why?" });
});

test("it is about the tab of the screen that asked, also when it comes from the journal", async () => {
  const host = await startSidecar();
  const screen = await attachScreen(host);
  const asked = host.ask(CALL, { key: "chat" });
  await screen.open();
  await screen.send({ kind: "goTo", page: 1 }, CHAT_ROW, "confirm");
  expect((await asked).result.about).toBe("Extras");
  const restarted = await crash(host);
  expect((await restarted.ask(CALL, { key: "chat" })).result.about).toBe("Extras");
  restarted.ask(CALL, AGAIN);
  expect((await restarted.waitForView()).page).toBe(1);
});

test("dialogs say what it is about, and come back on that question", async () => {
  const host = await serveHere({ presents: "dialogs" });
  const call = { questions: [NAME, LAYOUT] };
  const asked = host.ask(call, { key: "chat" });
  (await host.nextDialog()).type("Atlas");
  (await host.nextDialog()).pick(3);
  expect((await asked).result.about).toBe("Layout");
  const again = host.ask(call, AGAIN);
  (await host.nextDialog()).pick(1);
  (await host.nextDialog()).pick(0);
  expect((await again).result.answers).toMatchObject([{ custom: "Atlas" }, { answer: "Top bar" }]);
});

test("the same questions start from the answers, off the chat row, and without the point or its image", async () => {
  const host = await serveHere({ attachesImages: true });
  const { result } = await chat(host, async () => {
    await host.send("select");
    await attachFile(host, "sketch.png");
    await host.save("Why PDF?");
  });
  expect(result).toMatchObject({ message: "Why PDF?", images: [expect.any(String)] });
  await host.request("ask/ack", { key: "chat" });
  const again = host.ask(CALL, AGAIN);
  expect(await host.waitForView()).toMatchObject({ page: 1, cursor: 0 });
  await host.send("select", "confirm", "confirm");
  expect((await again).details.key).toBe("again");
  expect((await again).result).toEqual({
    cancelled: false,
    answers: [
      { tab: "Layout", answer: "Sidebar" },
      { tab: "Extras", answers: ["Dark"] },
    ],
  });
});

test("a note to the assistant that was no point of the chat comes back", async () => {
  const host = await serveHere();
  await chat(host, async () => {
    await host.send("message");
    await host.save("Be brief");
    await host.send("confirm");
  });
  host.ask(CALL, AGAIN);
  expect((await host.waitForView()).message).toBe("Be brief");
});

test.each([
  ["the questions differ", { questions: [LAYOUT, NAME] }, {}, ["confirm"]],
  ["the key is unknown", CALL, { startsFrom: "unknown" }, ["confirm"]],
  ["another agent asks", CALL, { origin: "scout" }, ["confirm"]],
  ["it ended in another way", CALL, {}, ["decline", "decline"]],
])("it starts afresh when %s", async (_, call, params, ending) => {
  const host = await serveHere();
  await chat(host, () => host.send(...ending));
  host.ask(call, { ...AGAIN, ...params });
  const { page, tabs } = await host.waitForView();
  expect([page, tabs[0].answered]).toEqual([0, false]);
});

test("auto mode does not pass the choices of a chat off as the person's answer", async () => {
  const host = await serveHere();
  const asked = host.ask(database(), { key: "chat" });
  await host.send({ kind: "focus", row: 0 }, "select", { kind: "focus", row: 3 }, "confirm");
  await asked;
  await host.request("configure", { auto: true });
  expect((await host.ask(database(), AGAIN)).details.answers).toMatchObject([
    { source: "auto", options: [{ label: "Postgres" }] },
  ]);
});
