// Timing has no say over a question that the person opened, and Esc there only goes back.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { typeSlowly } from "../../support/typist.js";
import { READING_MS, waitForPanel } from "../../support/waits.js";
import { askFromHosts, openInbox, yesOrNo } from "./open-inbox.js";

const TWO_A_SECOND_MS = 500;

async function inboxWith(...names) {
  const scratch = makeScratch();
  const agents = await askFromHosts(scratch, Object.fromEntries(names.map((name) => [name, yesOrNo(`${name}?`)])));
  const inbox = await openInbox(scratch);
  await inbox.waitFor(`${names.length} waiting`);
  return { inbox, agents };
}

const resultOf = async ({ asked }) => JSON.parse((await asked).text);

test("someone who works through four questions at two keys a second loses no key", async () => {
  const { inbox, agents } = await inboxWith("a", "b", "c", "d");
  for (const name of Object.keys(agents)) {
    await typeSlowly(inbox, ["\r", "\x1b[B"], TWO_A_SECOND_MS);
    inbox.press("enter");
    const [{ answers }] = await Promise.all([resultOf(agents[name]), sleep(TWO_A_SECOND_MS)]);
    expect(answers[0].answer).toBe("No");
  }
});

test("Enter alone answers one question at most, however often it is pressed", async () => {
  const { inbox } = await inboxWith("a", "b", "c", "d");
  await typeSlowly(inbox, "\r".repeat(12), 300);
  await inbox.waitFor(/b\?.*too soon/s);
  expect(inbox.screen()).toContain("2 more waiting");
});

test("Esc goes back to the list, and only D and Enter decline", async () => {
  const { inbox, agents } = await inboxWith("a", "b");
  inbox.press("enter");
  await inbox.waitFor(/Esc list · D decline/);
  inbox.press("esc");
  await inbox.waitFor(/2 waiting.*Enter open/s);
  inbox.press("enter", "D");
  await inbox.waitFor("Enter declines to answer");
  inbox.press("esc");
  await inbox.waitForGone("Enter declines");
  inbox.type("D\r");
  expect(await resultOf(agents.a)).toMatchObject({ cancelled: true });
});

test("a word that starts with w or D is an answer, and words at the list open nothing", async () => {
  const { inbox, agents } = await inboxWith("a", "b");
  inbox.type("hello\r");
  await inbox.waitFor(/No question took this text:\s+hello.*Enter open/s);
  inbox.press("enter");
  await inbox.waitFor("▸ ○ 1. Yes");
  inbox.type("wait");
  await inbox.waitFor("› wait");
  await sleep(READING_MS);
  inbox.type(", Dana\r");
  expect((await resultOf(agents.a)).answers[0].custom).toBe("wait, Dana");
  await inbox.waitFor(/1 waiting.*Enter open/s);
  inbox.press("enter");
  await waitForPanel(inbox, /b\?.*▸ ○/s);
  inbox.type("Don't\r");
  expect((await resultOf(agents.b)).answers[0].custom).toBe("Don't");
});
