import { describe, expect, test } from "vitest";
import { attachScreen, connectToSocket, serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { outlastCountdown } from "../../support/waits.js";
import { EXTRAS, LAYOUT, NAME, THREE } from "../calls.js";

const LISTS = { listsWaiting: true, reportsVisibility: true };
const IN_VIEW = { kind: "collapse", collapsed: false };
const countdownOf = async (screen, index) => (await screen.request("waiting/list")).items[index]?.countdown;

describe("the list", () => {
  test("says who asks what, oldest first, and follows progress and endings", async () => {
    const host = await serveHere();
    host.ask(THREE);
    await host.waitForView();
    const child = await connectToSocket(host.socket);
    child.ask({ question: "Roll **back**?\x07", options: ["Yes"] }, { origin: { name: "ops", cwd: "/srv" } });
    await host.waitForView(({ waiting }) => waiting === 1);
    const phone = await attachScreen(host);
    const row = { id: expect.any(String), askedAt: expect.any(Number), notification: expect.any(Object), answered: 0 };
    expect((await phone.nextNotification("waiting/changed")).items).toMatchObject([
      { ...row, asker: "test", folder: host.scratch.cwd, question: LAYOUT.question, questions: 3 },
      { ...row, asker: "ops", folder: "/srv", question: "Roll back?", questions: 1 },
    ]);
    const { id } = host;
    await host.send({ kind: "move", by: 1, wrap: true }, "select");
    expect(await phone.nextNotification("waiting/changed")).toMatchObject({ items: [{ id, answered: 1 }], gone: [] });
    await host.send("decline", "decline");
    const gone = [{ id, ending: "declined", answeredOn: "test" }];
    expect(await phone.nextNotification("waiting/changed")).toEqual({ items: [], gone });
    expect(phone.view).toBeUndefined();
  });

  test("lets a host take one out of turn, and then gives it the oldest again, as it was left", async () => {
    const host = await serveHere(LISTS);
    host.ask({ questions: [NAME] });
    const urgent = host.ask({ questions: [LAYOUT] });
    await host.waitForView(({ waiting }) => waiting === 1);
    await host.draft("half a");
    await host.request("waiting/open", { id: (await host.request("waiting/list")).items[1].id });
    expect(host.notifications("attention").at(-1)).toMatchObject({ active: true, byRequest: true });
    await host.send("confirm");
    expect((await urgent).details.ending).toBe("submitted");
    expect(host.view.editor.text).toBe("half a");
    await expect(host.request("waiting/open", { id: "gone" })).rejects.toThrow("No questionnaire with this id waits");
    expect(host.view.title).toBe(NAME.question);
  });
});

describe("a queued call's countdown", () => {
  async function behindAnother(params = LISTS, timeoutSeconds = 30) {
    const host = await serveHere(params);
    host.ask({ questions: [NAME] });
    const timed = host.ask({ questions: [LAYOUT], timeoutSeconds });
    await host.waitForView(({ waiting }) => waiting === 1);
    return { host, timed };
  }
  const runsDown = (screen) => until(async () => (await countdownOf(screen, 1)).seconds < 30);

  test("runs out behind an untimed question, and the lists are told", async () => {
    const { host, timed } = await behindAnother(LISTS, 0.3);
    const phone = await attachScreen(host);
    await host.send(IN_VIEW);
    expect((await timed).details).toMatchObject({ ending: "timedOut", source: "timeout" });
    expect((await timed).details).not.toHaveProperty("answeredOn");
    expect(host.view.title).toBe(NAME.question);
    expect((await phone.nextNotification("ask/ended")).details.ending).toBe("timedOut");
  });

  test("restarts on input, and pauses while the question in front is held back or typed in", async () => {
    const { host } = await behindAnother();
    expect(await countdownOf(host, 1)).toEqual({ seconds: 30, paused: true });
    await host.send(IN_VIEW);
    await runsDown(host);
    await host.send("touch");
    expect(await countdownOf(host, 1)).toEqual({ seconds: 30, paused: false });
    await host.draft("h");
    expect((await countdownOf(host, 1)).paused).toBe(true);
    await host.draft("");
    expect((await countdownOf(host, 1)).paused).toBe(false);
    await host.send({ kind: "collapse", collapsed: true });
    expect((await countdownOf(host, 1)).paused).toBe(true);
  });

  test("does not start again when it comes to the front with nobody there", async () => {
    const host = await serveHere(LISTS);
    const first = host.ask({ questions: [EXTRAS], timeoutSeconds: 1.5 });
    host.ask({ questions: [LAYOUT], timeoutSeconds: 30 });
    await host.waitForView(({ waiting }) => waiting === 1);
    await host.send(IN_VIEW);
    await first;
    expect((await host.send(IN_VIEW)).countdown).toSatisfy(({ seconds, paused }) => seconds < 30 && !paused);
  });

  test("follows another screen's input and pause, which ends when that screen leaves", async () => {
    const { host } = await behindAnother();
    await host.send(IN_VIEW);
    const phone = await attachScreen(host);
    await runsDown(phone);
    phone.connection.notify("waiting/touch", { holds: true });
    expect(await countdownOf(phone, 1)).toEqual({ seconds: 30, paused: true });
    phone.socket.destroy();
    await runsDown(host);
  });

  test("waits for its turn behind a host that does not list it, whatever else is attached", async () => {
    const { host } = await behindAnother({}, 0.1);
    const phone = await attachScreen(host);
    await outlastCountdown(0.1);
    expect((await phone.waiting()).map(({ countdown }) => countdown)).toEqual([undefined, undefined]);
  });
});

test("a screen that only opened a draft does not pause the countdown, and one that types does", async () => {
  const host = await serveHere();
  host.ask({ questions: [NAME, LAYOUT], timeoutSeconds: 30 });
  await host.waitForView();
  await host.draft("Orders");
  const phone = await attachScreen(host, LISTS);
  await phone.open();
  expect((await host.save("Orders")).countdown.paused).toBe(false);
  await phone.draft("Orders and");
  await host.waitForView(({ countdown }) => countdown.paused);
});
