import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { RETRY_MS } from "../../../protocol/constants.ts";
import { makeScratch } from "../../support/scratch.js";
import { serveHere, sharedSidecarIn } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";
import { askFromHosts, askHeadless, openInbox, yesOrNo } from "../inbox/open-inbox.js";
import { openPage, pairedPage } from "./browser.js";

const NAME = { tab: "Name", question: "What is it called?" };
const typed = (text) => ({ kind: "type", field: "custom", page: 0, row: 0, from: "", text });

test.each(["SIGTERM", "SIGKILL"])(
  "after %s and a new start, a headless question is back with its draft",
  async (signal) => {
    const scratch = makeScratch();
    const first = await startWeb(scratch);
    const cron = askHeadless(scratch, NAME);
    const before = await pairedPage(first);
    const { id } = await before.open();
    expect(await before.act(typed("half a nam"))).toMatchObject({ result: null });
    first.kill(signal);
    await first.exited;
    expect(before.rows.has(id)).toBe(true);
    // Longer than an asker waits for a sidecar that has gone.
    await sleep(RETRY_MS + 500);
    const second = await startWeb(scratch);

    const after = await openPage(second, before.token);
    expect((await after.open()).id).toBe(id);
    await after.act({ kind: "submit" });
    expect(await cron.exited).toMatchObject({ code: 0, stdout: expect.stringContaining("half a nam") });
  },
);

test("when the shared sidecar is killed, the row stays and the open question gets a new view", async () => {
  const scratch = makeScratch();
  const web = await startWeb(scratch);
  const cron = askHeadless(scratch, yesOrNo("Rotate the logs?"));
  const page = await pairedPage(web);
  const { id } = await page.open();
  process.kill(await sharedSidecarIn(scratch), "SIGKILL");
  expect((await page.next("view/open")).id).toBe(id);
  expect(page.received.all.filter(({ method, params }) => method === "view/close" || params?.gone?.length)).toEqual([]);
  await page.answer(0);
  expect((await cron.exited).code).toBe(0);
});

test("while a sidecar is away an intent fails without a refusal, and then its question is given up", async () => {
  const scratch = makeScratch();
  const [web, { pi }] = await Promise.all([startWeb(scratch), askFromHosts(scratch, { pi: yesOrNo("Ship it?") })]);
  const page = await pairedPage(web);
  const { id } = await page.open();
  pi.kill("SIGSTOP");
  const unanswered = page.act({ kind: "submit" });
  await page.request("ping");
  pi.kill();
  expect((await unanswered).error).toEqual({ code: -32603, message: expect.stringContaining("pi was lost") });
  expect(await page.next("view/close")).toEqual({ id });
  expect((await page.next("waiting/changed", ({ gone }) => gone.length)).gone).toEqual([{ id }]);
});

test("a frozen sidecar keeps no other question off the page, and its own come when it wakes", async () => {
  const scratch = makeScratch();
  const calls = { frozen: yesOrNo("Cold?"), awake: yesOrNo("Warm?") };
  const [web, { frozen }] = await Promise.all([startWeb(scratch), askFromHosts(scratch, calls)]);
  frozen.kill("SIGSTOP");
  const page = await pairedPage(web);
  await page.row("Warm?");
  expect(page.rows.size).toBe(1);
  frozen.kill("SIGCONT");
  await page.row("Cold?");
});

test("with no page open, it keeps a question that its host can't show", async () => {
  const scratch = makeScratch();
  const fail = () => Promise.reject(new Error("No dialogs here."));
  const host = await serveHere({ scratch, presents: "dialogs", handlers: { "dialog/select": fail } });
  const web = await startWeb(scratch);
  const asked = host.ask(yesOrNo("Ship it?"));
  await until(() => host.notifications("attention").some(({ active }) => !active));
  const page = await pairedPage(web);
  await page.open();
  await page.answer(0);
  expect((await asked).details.answeredOn).toBe("browser");
});

test("a headless question that a terminal inbox showed is answered on the page after that inbox has quit", async () => {
  const scratch = makeScratch();
  const inbox = await openInbox(scratch);
  const cron = askHeadless(scratch, yesOrNo("Rotate the logs?"));
  const [web] = await Promise.all([startWeb(scratch), inbox.waitFor("Rotate the logs?")]);
  inbox.kill("SIGTERM");
  await until(() => inbox.exit);
  const page = await pairedPage(web);
  await page.open();
  await page.answer(1);
  expect((await cron.exited).code).toBe(0);
});
