import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { copyJournal } from "../../support/journal.js";
import {
  announceWeb,
  outlastWaitForPush,
  SOON,
  scratchWith,
  startPushServer,
  TOPIC,
  writeSettings,
} from "../../support/pushes.js";
import { ROOT } from "../../support/scratch.js";
import { attachScreen, connectToSocket, serveHere, startSidecar } from "../../support/sidecar.js";
import { askForLater, LATE } from "../later/pending.js";

const WEB = "https://desk.example.test/ask/";
const call = (question, more) => ({ question, options: ["Yes", "No"], ...more });

async function start(notify, hello, launch = serveHere) {
  const pushes = await startPushServer();
  const scratch = scratchWith({ ...SOON, ntfy: pushes.ntfy, ...notify });
  return { pushes, scratch, host: await launch({ scratch, ...hello }) };
}

/** A push takes along all that need one, so one that names only this question shows that no other did. */
async function expectNoOther(host, pushes) {
  host.ask(call("The last?"));
  expect((await pushes.next()).message).toBe("The last?");
}

test("a question that waits is pushed once, and the push leads to it on the page", async () => {
  const { pushes, scratch, host } = await start();
  announceWeb(scratch, WEB);
  host.ask(call("Deploy now?"), { shownAs: { name: "builder" } });
  expect(await pushes.next()).toEqual({
    path: "/",
    topic: TOPIC,
    title: "builder (project) asks",
    message: "Deploy now?",
    click: `${WEB}#q=${host.id}`,
  });
  await host.send("touch");
  await expectNoOther(host, pushes);
});

test("a burst is one push, within ntfy's limit, that leads to the list and names no secret question", async () => {
  const { pushes, scratch, host } = await start({ afterSeconds: 0 });
  announceWeb(scratch, WEB);
  const shownAs = { name: "語".repeat(200), cwd: `/${"語".repeat(500)}` };
  host.ask({ question: "The root password?", secret: true });
  for (let count = 0; count < 29; count++) host.ask(call("語".repeat(1000)), { shownAs });
  const { title, message, click } = await pushes.next();
  expect([title, click]).toEqual(["30 questionnaires wait", WEB]);
  expect(message).toMatch(/^An agent: A question waits for you.\n(語.*\n){4}and 25 more$/);
  expect(Buffer.byteLength(message)).toBeLessThan(4096);
});

test("input on another screen starts the wait again", async () => {
  const { pushes, host } = await start({ afterSeconds: 2 });
  const phone = await attachScreen(host);
  host.ask(call("Deploy now?"));
  await phone.open();
  for (const until = Date.now() + 2500; Date.now() < until; await sleep(50)) await phone.send("touch");
  expect(pushes.all).toEqual([]);
  expect(await pushes.next()).not.toHaveProperty("click");
});

test("what was answered, withdrawn, left for later, opened by the person or taken by auto mode is not pushed", async () => {
  const { pushes, host } = await start({ afterSeconds: 2 }, { listsPending: true });
  await Promise.all([host.ask(call("Answered?")), host.send("confirm")]);
  await host.ask(call("Withdrawn?"), { signal: AbortSignal.timeout(50) });
  host.ask(call("Left?"), LATE);
  await host.send({ kind: "later", confirmed: true });
  host.ask(call("Opened?"), { byPerson: true });
  await host.request("configure", { auto: true });
  await host.ask({ question: "Auto?", reason: "It is safe.", options: [{ label: "Yes", recommended: true }, "No"] });
  await host.request("configure", { auto: false });
  await expectNoOther(host, pushes);
});

test("a question asked with wait: false is pushed, and so is one left for later once a call waits for it", async () => {
  const { pushes, host } = await start({}, { listsPending: true });
  host.ask(call("Left?"), { ...LATE, key: "left" });
  await host.send({ kind: "later", confirmed: true });
  await askForLater(host, call("Unseen?"));
  expect((await pushes.next()).message).toBe("Unseen?");
  host.ask(call("Left?"), { ...LATE, key: "again", joins: "left" });
  expect((await pushes.next()).message).toBe("Left?");
});

test("a question that moves to another sidecar is pushed there only if it had not been", async () => {
  const { pushes, scratch, host } = await start({}, {}, startSidecar);
  const ask = (asker, key) => asker.ask(call(`${key}?`), { key, origin: "cron" });
  const asker = await connectToSocket(host.socket);
  ask(asker, "First");
  await pushes.next();
  host.kill("SIGKILL");
  await host.exited;

  const inbox = await startSidecar({ scratch, presents: "nothing", waitsForScreens: true });
  const moved = await connectToSocket(inbox.socket);
  for (const key of ["First", "Second"]) ask(moved, key);
  expect((await pushes.next()).message).toBe("Second?");
});

test("the sample of a journal file that was pushed opens, and is not pushed again", async () => {
  const { pushes, scratch, host } = await start();
  copyJournal(join(ROOT, "test/fixtures/journal-notified-v1/journal"), scratch);
  host.ask(undefined, { key: "sample" });
  expect((await host.waitForView()).title).toBe("Deploy now?");
  await expectNoOther(host, pushes);
});

test("nothing is pushed once a reload finds sharing off", async () => {
  const { pushes, scratch, host } = await start();
  writeSettings(scratch, { share: false, notify: { ...SOON, ntfy: pushes.ntfy } });
  host.ask(call("Deploy now?"));
  await host.request("configure", { presenter: { presents: "view" } });
  await outlastWaitForPush();
  expect(pushes.all).toEqual([]);
});

test("a failing target costs one warning, until it has worked again", async () => {
  const { pushes, host } = await start();
  for (const status of [500, 502, 200, 429]) {
    pushes.reply = (response) => response.writeHead(status).end(TOPIC);
    host.ask(call("Deploy now?"));
    await pushes.next();
  }
  expect((await host.nextNotification("warning")).message).toMatch(
    /^notify.ntfy failed. 127.0.0.1:\d+ replied with HTTP 500/,
  );
  expect((await host.nextNotification("warning")).message).toContain("HTTP 429");
});
