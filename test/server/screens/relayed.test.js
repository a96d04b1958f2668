import { expect, test } from "vitest";
import { announceWeb, SOON, scratchWith, startPushServer, writeSettings } from "../../support/pushes.js";
import { attachScreen, serveHere } from "../../support/sidecar.js";
import { approval } from "../waits/agent-waits.js";
import { attachChat } from "./chat-screen.js";

const DEPLOY = { question: "Deploy hunter2 now?", options: ["Yes", "No"] };
const everything = (screen) => JSON.stringify([screen.notifications("waiting/changed"), screen.dialogs]);

test("a screen that takes pushes is told once, and its rows remember that for a screen that comes later", async () => {
  const host = await serveHere({ scratch: scratchWith(SOON) });
  const screen = await attachScreen(host, { presents: "nothing", takesPushes: true });
  host.ask(DEPLOY, { shownAs: { name: "builder" } });
  await host.waitForView();
  expect((await screen.waiting())[0].pushed).toBeUndefined();
  const push = await screen.nextNotification("waiting/push");
  expect(push).toEqual({ title: "builder (project) asks", body: DEPLOY.question, ids: [host.id] });
  expect(await (await attachChat(host)).firstRow()).toMatchObject({ id: host.id, pushed: true });
});

test("a test question is pushed at once", async () => {
  const host = await serveHere({ scratch: scratchWith({ afterSeconds: 3600 }) });
  const chat = await attachChat(host);
  host.ask(DEPLOY, { pushesAtOnce: true });
  expect((await chat.nextNotification("waiting/push")).body).toBe(DEPLOY.question);
});

test.each(["http://127.0.0.1:8275/", "http://localhost:8275/", "http://[::1]:8275/"])(
  "no push links to %s, which a phone can't open",
  async (url) => {
    const pushes = await startPushServer();
    const host = await serveHere({ scratch: scratchWith({ ntfy: pushes.ntfy }) });
    announceWeb(host.scratch, url);
    host.ask(DEPLOY, { pushesAtOnce: true });
    expect(await pushes.next()).not.toHaveProperty("click");
  },
);

test.each([
  ["a secret", {}, [{ questions: [{ question: "Which user?" }, { question: "Is it hunter2?", secret: true }] }]],
  ['"text": false', { text: false }, [DEPLOY, { shownAs: { name: "hunter2", cwd: "/srv/hunter2" } }]],
  ["an approval", {}, [undefined, { agentWait: approval() }]],
  ["a plan", {}, [undefined, { agentWait: { kind: "plan", plan: "# Replace hunter2" } }]],
])("%s is withheld from a chat, while it waits and afterwards", async (_, notify, [call, params]) => {
  const host = await serveHere({ scratch: scratchWith(notify) });
  const chat = await attachChat(host);
  const asked = host.ask(call, { key: "k", pushesAtOnce: true, ...params });
  const push = await chat.nextNotification("waiting/push");
  const row = await chat.firstRow();
  await expect(chat.look()).rejects.toThrow(row.withheld);
  await host.send({ kind: "decline", confirmed: true });
  await asked;
  expect((await chat.request("journal/search", { words: [], limit: 9 })).items).toEqual([]);
  expect(JSON.stringify([push, row, everything(chat), chat.notifications("ask/ended")])).not.toContain("hunter2");
});

test("a change of the settings withholds a question that already waits", async () => {
  const host = await serveHere({ scratch: scratchWith({}) });
  const chat = await attachChat(host);
  host.ask(DEPLOY);
  const dialog = await chat.look();
  writeSettings(host.scratch, { notify: { text: false } });
  expect(await chat.firstRow()).toMatchObject({ asker: "An agent", question: "A question waits for you." });
  expect(dialog.signal.aborted).toBe(true);
});
