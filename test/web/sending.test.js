// The page sends what it shows, and shows what was sent.
import { expect, test } from "vitest";
import { png } from "../support/images.js";
import { waitUntilSaved } from "../support/journal.js";
import { NEW, startPi } from "../support/pi.js";
import { until } from "../support/until.js";
import { DESKTOP, openAsked, openOverLine, openPaired, PHONE, startAgent } from "./support/browser.js";
import { NAME, SIZE, TOKEN } from "./support/calls.js";

const DROP = { question: "Drop the production table?", options: ["Yes, drop it", "No", "Something else"] };
const TARGET = { tab: "Target", question: "Where to?", options: ["Staging", "Production"] };
const CLIPBOARD = { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] };

const answersOf = async ({ asked }) => (await asked).result.answers;
const isOn = (page, name) => page.getByRole("radio", { name, exact: true }).isChecked();
const unsentOn = (page) => page.locator(".unsent p").allTextContents();
const box = (page, card = 0) => page.card(card).getByLabel("Your answer");

async function goOffline(page, line) {
  line.cut();
  await page.sees("Offline");
}

/** A change from another screen counts as seen a moment after it is drawn. */
async function submitSeen(page) {
  await page.waitForTimeout(300);
  await page.hit("button", "Submit");
}

async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+V");
}

test.each([PHONE, DESKTOP])("on a $name, a catch-all replaces a Yes, and its note has the focus", async (device) => {
  const { page, agent } = await openAsked(device, DROP);
  await page.hit("radio", "Yes, drop it");
  await page.getByText("Something else").click();
  expect(await isOn(page, "Something else")).toBe(true);
  await page.keyboard.type("Rename it");
  await page.hit("button", "Submit");
  expect(await answersOf(agent)).toMatchObject([
    { answer: "Something else", notes: { "Something else": "Rename it" } },
  ]);
});

test("a choice made offline is the one that is sent, whatever was noted beside it", async () => {
  const { page, agent, line } = await openOverLine(PHONE, TARGET);
  await goOffline(page, line);
  await page.hit("radio", "Staging");
  await page.hit("button", "Add a note", page.locator(".option").nth(1));
  await page.keyboard.type("not yet");
  await page.hit("radio", "Staging");
  await page.hit("button", "Submit");
  await page.sees("Press Submit again when it is back");
  line.mend();
  await page.sees("That was not sent");
  await page.hit("button", "Submit");
  expect(await answersOf(agent)).toEqual([{ tab: "Target", answer: "Staging" }]);
  await until(async () => `${await unsentOn(page)}` === "not yet");
});

test.each([
  ["reconnecting", () => {}],
  ["a reload", (page) => page.reload()],
])("a newer choice in pi outlasts one made offline, and after %s the page says so", async (_, comeBack) => {
  const { page, agent, line } = await openOverLine(PHONE, TARGET);
  await goOffline(page, line);
  await page.hit("radio", "Production");
  await agent.send("select");
  line.mend();
  await comeBack(page);
  await page.sees(/Changed on another screen.*now 1\. Staging.*2\. Production/);
  expect([await isOn(page, "Staging"), agent.view.rows[0].selected]).toEqual([true, true]);
});

test("a Submit that crosses another screen's change sends nothing, and shows the difference", async () => {
  const { page, agent, line } = await openOverLine(PHONE, TARGET);
  await page.hit("radio", "Staging");
  await agent.waitForView(({ rows }) => rows[0].selected);
  line.stall();
  await agent.send({ kind: "focus", row: 1 }, "select");
  await page.hit("button", "Submit");
  line.mend();
  await page.sees(/Nothing was sent.*now 2\. Production.*1\. Staging/);
  expect(agent.notifications("view/close")).toEqual([]);
  await submitSeen(page);
  expect(await answersOf(agent)).toMatchObject([{ answer: "Production" }]);
});

test("while a Submit is on its way, the page says what it holds, and that a later choice is not in it", async () => {
  const { page, agent, line } = await openOverLine(PHONE, TARGET);
  await page.hit("radio", "Production");
  line.stall();
  await page.hit("button", "Submit");
  await page.hit("radio", "Staging");
  await page.sees(/Sending: 2\. Production.*is not in it/);
  await page.hit("button", "Decline");
  expect(await page.getByRole("dialog").count()).toBe(0);
  line.mend();
  expect(await answersOf(agent)).toMatchObject([{ answer: "Production" }]);
  await page.sees("came too late");
});

test("a pasted secret replaces what is selected, an emptied box sends none, and Enter submits", async () => {
  const key = "-----BEGIN-----\nab\ncd\n-----END-----";
  const { scratch, page, agent } = await openAsked(CLIPBOARD, TOKEN);
  await box(page).focus();
  await paste(page, "wrong");
  await page.hit("button", "Clear");
  await box(page).focus();
  await paste(page, "wrong again");
  await page.keyboard.press("ControlOrMeta+A");
  await paste(page, key);
  await page.keyboard.type("!");
  await page.keyboard.press("Enter");
  expect(await answersOf(agent)).toMatchObject([{ custom: `${key}!` }]);

  const other = await startAgent(scratch, { questions: [TOKEN, SIZE] }, { name: "other" });
  await page.hit("link", "Next question");
  await box(page).fill("hunter2");
  await page.hit("radio", "Small");
  await box(page).fill("");
  await page.hit("button", "Submit");
  expect(await answersOf(other)).toMatchObject([{ skipped: true }, { answer: "Small" }]);
});

test("a point that was typed for a chat is not sent by Submit, and is listed", async () => {
  const { page, agent } = await openAsked(PHONE, SIZE);
  await page.hit("button", "Chat about this");
  await page.keyboard.type("Why at all?");
  await page.hit("button", "Cancel");
  await page.hit("radio", "Large");
  await page.hit("button", "Submit");
  expect((await agent.asked).result).not.toHaveProperty("message");
  await until(async () => `${await unsentOn(page)}` === "Why at all?");
});

test.each([
  ["15", "5", "Use this", "5", ["15"]],
  ["safe", "not safe", "Keep the one in the box", "safe", ["not safe"]],
  ["safe", "not safe", "Keep both", "not safe\nsafe", []],
])("`%s` here and `%s` in pi are kept apart, until `%s`", async (here, there, button, sent, unsent) => {
  const { page, agent, line } = await openOverLine(PHONE, NAME);
  await goOffline(page, line);
  await box(page).pressSequentially(here);
  await agent.draft(there);
  line.mend();
  await page.locator(".rival", { hasText: there }).waitFor();
  expect(await box(page).inputValue()).toBe(here);
  await page.hit("button", "Submit");
  await page.sees("Two screens wrote different texts");
  await page.hit("button", button);
  await submitSeen(page);
  expect(await answersOf(agent)).toMatchObject([{ custom: sent }]);
  await page.locator(".result").waitFor();
  expect(await unsentOn(page)).toEqual(unsent);
});

test("pi shows words that the phone still has open, and offers the pick once the phone has corrected its text", async () => {
  const pi = await startPi(NEW, { cols: 100, rows: 40 });
  const { page } = await openPaired(PHONE, pi.scratch);
  await pi.ask({ questions: [SIZE, NAME] });
  await page.pick("Which size?");
  await page.hit("radio", "Small");
  await box(page).pressSequentially("Medium, say");
  expect(await pi.waitFor(/◉ 3\. Type something\.[\s\S]*Medium, say/)).toContain("○ 1. Small");

  pi.press("tab");
  await pi.waitFor("What should it be called?");
  pi.type("teh finder");
  await until(async () => (await box(page, 1).inputValue()) === "teh finder");
  await box(page, 1).fill("the finder");
  await pi.waitFor("On another screen: “the finder” Enter lets you pick.");
  pi.press("enter");
  await pi.waitFor("Not shown: “teh finder”");
  await page.locator(".rival", { hasText: "teh finder" }).waitFor();
  pi.press("down");
  await pi.waitFor("Not shown: “the finder”");
  pi.press("up");
  await pi.waitFor("Not shown: “teh finder”");
  pi.press("enter");
  await pi.waitFor("Review your answers");
  await submitSeen(page);
  expect((await pi.result()).answers.map(({ custom }) => custom)).toEqual(["Medium, say", "the finder"]);
});

test("of two tabs, one of them offline, each edit counts once", async () => {
  const { page, agent } = await openAsked(DESKTOP, { questions: [SIZE, NAME] });
  // Both tabs are at one address, and so share a storage. Only the first one's sockets are cut.
  let isCut = false;
  const sockets = [];
  await page.routeWebSocket(/socket/, (socket) =>
    isCut ? socket.close() : sockets.push(socket, socket.connectToServer()),
  );
  await page.reload();
  await page.sees("Review your answers");
  isCut = true;
  for (const socket of sockets) await socket.close();
  await page.sees("Offline");
  await box(page, 1).pressSequentially("one");
  await page.hit("radio", "Small");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByText("“one”").waitFor();
  await other.getByRole("radio", { name: "Large" }).click();
  await box(page, 1).press("End");
  await page.keyboard.type(" two");
  isCut = false;
  await other.getByText("“one two”").waitFor();
  await page.sees("2. Large");
  expect(await page.locator(".rival").count()).toBe(0);
  await submitSeen(page);
  expect(await answersOf(agent)).toMatchObject([{ answer: "Large" }, { custom: "one two" }]);
});

test("`Sent` shows the run that was sent, after an interruption and after a reopening", async () => {
  const stop = new AbortController();
  const { page, agent } = await openAsked(PHONE, SIZE, { signal: stop.signal });
  await page.hit("radio", "Small");
  await agent.waitForView(({ rows }) => rows[0].selected);
  stop.abort();
  await page.sees("No longer waiting");
  const again = agent.ask(SIZE, { key: "pi" });
  await page.hit("radio", "Large");
  await page.hit("button", "Add a note", page.locator(".option.checked"));
  await page.keyboard.type("for now");
  await page.hit("button", "Submit");
  await again;
  await page.locator(".result", { hasText: /2\. Large.*for now/ }).waitFor();
  expect(await unsentOn(page)).toEqual([]);

  const reopened = agent.ask(undefined, { key: "pi", reopen: true });
  await page.hit("radio", "Small");
  await page.hit("button", "Submit");
  await reopened;
  for (const reloads of [false, true]) {
    if (reloads) await page.reload();
    await page.locator(".result", { hasText: "1. Small" }).waitFor();
    expect(await unsentOn(page)).toEqual(["for now"]);
  }
});

test("an old question that is answered after ten newer ones is the first of `Answered lately`", async () => {
  const { scratch, page } = await openAsked(PHONE, TARGET, { name: "old" });
  const other = await startAgent(scratch, SIZE, { name: "new" });
  for (let count = 0; count <= 10; count++) {
    const asked = count === 0 ? other.asked : other.ask(SIZE, { key: `${count}` });
    await other.send("confirm");
    await asked;
  }
  await page.hit("radio", "Staging");
  await page.hit("button", "Submit");
  await page.sees("Your answers were sent");
  await page.reload();
  await page.locator(".result", { hasText: "1. Staging" }).waitFor();
  await page.hit("link", "Back to the list");
  expect(await page.locator(".past").first().textContent()).toMatch(/old.*shop.*Where to\?/);
});

test.each([
  ["a sentence added to a long answer", "Because. ".repeat(125).trim(), " And one more."],
  ["a word that the answer holds too", "I do not know", "no"],
])("%s, typed offline, can be copied after the time-out", async (_, saved, added) => {
  const isAdded = added.startsWith(" ");
  const { page, agent, line } = await openOverLine(CLIPBOARD, { questions: [NAME, SIZE], timeoutSeconds: 600 });
  await agent.save(saved);
  await until(async () => (await box(page).inputValue()) === saved);
  await goOffline(page, line);
  await page
    .getByRole("timer")
    .filter({ hasText: /≈ \d+:\d\d/ })
    .waitFor();
  await (isAdded ? box(page) : page.getByLabel("Note to assistant")).press("ControlOrMeta+End");
  await page.keyboard.type(added);
  await waitUntilSaved(agent.scratch, saved);
  agent.kill("SIGKILL");
  const { details } = await (await startAgent(agent.scratch, { questions: [NAME, SIZE], timeoutSeconds: 1 })).asked;
  expect(details).toMatchObject({ ending: "timedOut", answers: [{ custom: saved }, {}] });
  line.mend();
  const typed = isAdded ? saved + added : added;
  for (const leave of [
    () => {},
    () => page.reload(),
    () => page.hit("link", "Back to the list").then(() => page.hit("link", /What should/, page.locator(".missed"))),
  ]) {
    await leave();
    await page.locator(".result").waitFor();
    expect(await unsentOn(page)).toEqual([typed]);
  }
  await page.hit("button", "Copy", page.getByRole("main"));
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(typed);
  await page.hit("button", "Delete from this browser");
  expect(await page.evaluate("JSON.stringify(localStorage)")).not.toContain("unsent");
});

test("a box outlasts its question's withdrawal, and the whole sentence is there when the question is back", async () => {
  const stop = new AbortController();
  const { page, agent } = await openAsked(PHONE, { questions: [SIZE, NAME] }, { signal: stop.signal });
  await box(page, 1).pressSequentially("Half a");
  stop.abort();
  await page.sees("No longer waiting");
  await page.keyboard.type(" sentence");
  expect([await box(page, 1).inputValue(), await unsentOn(page)]).toEqual(["Half a sentence", ["Half a sentence"]]);
  expect(await page.getByRole("radio").count()).toBe(0);
  const asked = agent.ask(undefined, { key: "pi" });
  await page.sees("“Half a sentence”");
  await page.hit("button", "Submit");
  expect(await answersOf({ asked })).toMatchObject([{}, { custom: "Half a sentence" }]);
});

test("an edit of an earlier run answers nothing in a later one, and its text is shown", async () => {
  const call = { questions: [SIZE, NAME] };
  const { page, agent, line } = await openOverLine(PHONE, call);
  await goOffline(page, line);
  await page.hit("radio", "Large");
  await box(page, 1).fill("For the first run");
  await agent.send("decline");
  await agent.asked;
  agent.ask(call, { key: "pi" });
  await agent.waitForView();
  line.mend();
  await page.locator(".unsent", { hasText: "For the first run" }).waitFor();
  expect([await isOn(page, "Large"), await box(page, 1).inputValue()]).toEqual([false, ""]);
});

test("Submit tells of a refused photo first, and Clear of the photos that it removes", async () => {
  const { page, agent } = await openAsked(PHONE, SIZE);
  const files = [png(), Buffer.from("no image")].map((buffer, at) => ({
    name: `${at}.png`,
    mimeType: "image/png",
    buffer,
  }));
  await page.getByLabel("Image").setInputFiles(files);
  await page.sees("is not a PNG");
  await page.hit("button", "Clear");
  await page.sees("That also removes its image: 0.png");
  await page.hit("button", "Cancel");
  await page.hit("button", "Submit");
  await page.sees("1.png is not attached. Submit again");
  expect(agent.notifications("view/close")).toEqual([]);
  await page.hit("button", "Submit");
  expect((await agent.asked).details.answers).toMatchObject([{ images: [{ name: "0.png" }] }]);
});

test("a character in a box stops holding the countdown after a few idle minutes, and a time-out leaves it out", async () => {
  const { scratch, page } = await openPaired(DESKTOP);
  await page.clock.install();
  await page.reload();
  const agent = await startAgent(scratch, { ...DROP, timeoutSeconds: 600 });
  await page.pick("Drop");
  await page.hit("button", "Add a note", page.locator(".option").first());
  await page.keyboard.type("n");
  await agent.waitForView(({ countdown, timeoutOutcome }) => countdown.paused && timeoutOutcome.includes("skips"));
  await page.clock.fastForward("03:01");
  await agent.waitForView(({ countdown }) => !countdown.paused);
  await page.keyboard.type("o");
  await agent.waitForView(({ countdown }) => countdown.paused);
});
