import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { makeScratch } from "../../support/scratch.js";
import { startWeb } from "../../support/web.js";
import { askHeadless, yesOrNo } from "../inbox/open-inbox.js";
import { pairedPage } from "./browser.js";

const startDemo = (scratch) => startWeb(scratch, [], { command: ["demo", "--web"] });

test("the demo tours the page beside a running server, and neither sees the other's questions", async () => {
  const scratch = makeScratch();
  const [web, demo] = await Promise.all([startWeb(scratch), startDemo(scratch)]);
  askHeadless(scratch, yesOrNo("Rotate the logs?"));
  const [real, page] = await Promise.all([pairedPage(web), pairedPage(demo)]);
  await real.row("Rotate the logs?");

  const { view } = await page.open("filters");
  expect(view.countdown).toBeUndefined();
  expect(JSON.stringify(view)).toContain("the plan is ready");
  expect(view.questions.at(-1).secret).toBe(true);
  await page.act({ kind: "check", page: 2, row: 0, checked: true });
  await page.answer(0);
  expect((await page.open("Run the tests")).view.countdown).toBeDefined();
  await page.answer(0);
  await page.open("Rewrite the search");
  await page.act({ kind: "chatAbout", page: 0 });
  await page.open("Delete the old branches?");
  await page.act({ kind: "decline", confirmed: true });
  expect((await page.row("Which licence")).pending).toBe(true);
  await page.open("Which licence");
  await page.answer(0);
  await page.next("ask/ended", ({ details }) => details.answers[0].tab === "Later");
  expect((await page.request("journal/search", { words: [], limit: 20 })).result.total).toBe(5);

  const { code, stdout, stderr } = await demo.exited;
  expect({ code, stdout }).toEqual({ code: 0, stdout: `${demo.link}\n` });
  expect(stderr).toContain("Demo 5/5");
  expect(stderr.match(/Demo 4\/5/g)).toHaveLength(1);
  expect(JSON.stringify(page.received.all)).not.toMatch(/\bEsc\b|Rotate the logs/);
  expect(JSON.stringify(real.received.all)).not.toContain("The demo");
  expect(readdirSync(scratch.tmp)).toEqual([]);
});

test("an interrupted demo leaves nothing behind", async () => {
  const scratch = makeScratch();
  const demo = await startDemo(scratch);
  await (await pairedPage(demo)).open();
  demo.kill("SIGINT");
  expect((await demo.exited).code).toBe(130);
  await waitUntilNothingIsLeft(scratch);
  expect(readdirSync(scratch.stateDir)).toEqual([]);
});
