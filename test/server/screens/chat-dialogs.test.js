import fc from "fast-check";
import { expect, test } from "vitest";
import { arbitraryCall } from "../../support/arbitrary-call.js";
import { fuzz } from "../../support/fuzz.js";
import { png } from "../../support/images.js";
import { serveHere } from "../../support/sidecar.js";
import { approval, COMMAND } from "../waits/agent-waits.js";
import { attachChat } from "./chat-screen.js";

const DEPLOY = { question: "Deploy now?", options: ["Yes", "No"] };
const labelsOf = ({ items }) => items.map(({ label }) => label);

async function start(call, askParams, chatParams) {
  const host = await serveHere();
  const asked = host.ask(call, askParams);
  return { host, asked, chat: await attachChat(host, chatParams) };
}

test("a tap on a lone question's option selects it, and Submit sends it", async () => {
  const { asked, chat } = await start(DEPLOY, { background: "The tests **pass**." });
  expect((await chat.look()).background).toBe("The tests pass.");
  const last = await chat.tap("No");
  expect([last.title, last.body]).toEqual([
    expect.stringMatching(/project\): Send this answer\?$/),
    "Deploy now?\n\nYour answer: 2. No",
  ]);
  await chat.tap("Change");
  await chat.tap("Yes");
  await chat.write("but not the database");
  await chat.tap("Submit");
  const { answers, message } = (await asked).details;
  expect([answers[0].options[0].label, message]).toEqual(["Yes", "but not the database"]);
});

test("a reply replaces earlier text, and a draft from the desk is neither shown unasked nor lost", async () => {
  const { host, asked, chat } = await start({ question: "Which branch?" }, { key: "k", omit: ["message"] });
  await host.waitForView();
  await host.draft("from the desk");
  await chat.write("feat/lgoin");
  await chat.tap("Change");
  await chat.write("feat/logni");
  await chat.write("feat/login");
  await chat.tap("Submit");
  expect((await asked).details.answers[0].custom).toBe("feat/login");
  expect(JSON.stringify(chat.dialogs)).not.toContain("from the desk");
  const { items } = await host.request("journal/search", { words: [], limit: 1, endings: true });
  expect(items[0].unsent.map(({ text }) => text)).toContain("from the desk");
});

test("the text that an asker starts with is shown, to keep or replace", async () => {
  const { asked, chat } = await start({ question: "Which branch?" }, { start: [{ text: "main" }] });
  expect(await chat.look()).toMatchObject({ kind: "input", value: "main" });
  await chat.write("develop");
  await chat.tap("Submit");
  expect((await asked).details.answers[0].custom).toBe("develop");
});

test("a chat about the question takes the person's words along", async () => {
  const { asked, chat } = await start(DEPLOY);
  await chat.tap("Chat about this");
  expect((await chat.write("Why now?")).body).toContain("Why now?");
  await chat.tap("Submit");
  expect((await asked).details).toMatchObject({ ending: "redirected", message: "Why now?" });
});

test("the last dialog shows a long text whole", async () => {
  const text = `First line\n${"word ".repeat(2000)}END`;
  const { asked, chat } = await start({ question: "What is it called?" });
  expect((await chat.write(text)).body.replaceAll(/\s/g, "")).toContain(text.replaceAll(/\s/g, ""));
  await chat.tap("Submit");
  expect((await asked).details.answers[0].custom).toBe(text);
});

test.each([
  ["Decline", "declined"],
  ["Chat about this", "redirected"],
])("%s shows what it would send, and waits for Submit", async (label, ending) => {
  const { asked, chat } = await start({ questions: [DEPLOY, { question: "Where?", options: ["EU", "US"] }] });
  await chat.tap("Yes");
  await chat.tap(label);
  expect((await chat.tap("Back")).title).toContain("Where?");
  expect((await chat.tap(label)).body).toMatch(/Your answers so far are sent too.\n\nQ1 \(Deploy now\?\): 1. Yes$/);
  await chat.tap("Submit");
  expect((await asked).details.ending).toBe(ending);
});

test("a step lasts through a new connection and another question, and ends when what Submit sends changes", async () => {
  const { host, chat } = await start(DEPLOY);
  const { step } = await chat.tap("No");
  host.ask({ question: "Another?" });
  const again = await attachChat(host);
  expect((await again.look()).step).toBe(step);
  await host.send({ kind: "focus", row: 0 }, "select");
  const changed = await again.look();
  expect(changed.step).not.toBe(step);
  expect(changed.body).toContain("Your answer: 1. Yes");
});

test("Submit sends nothing if another screen has changed the answer under its dialog", async () => {
  const { host, chat } = await start(DEPLOY);
  await chat.tap("No");
  const last = await chat.look();
  await host.send({ kind: "focus", row: 0 }, "select");
  last.pick(0);
  await expect.poll(() => chat.dialogs.at(-1).body).toMatch(/changed on another screen.*Your answer: 1. Yes/s);
  expect(await chat.waiting()).toHaveLength(1);
});

test("an image answers a question, and can be removed", async () => {
  const { host, asked, chat } = await start({ question: "What does it look like?" });
  for (const [name, width] of [
    ["one.png", 2],
    ["two.png", 3],
  ]) {
    const [{ id }, { imagePage }] = [await chat.firstRow(), await chat.look()];
    await chat.request("image/attach", { id, path: host.scratch.write(name, png(width)), page: imagePage });
  }
  await chat.tap("Remove one.png");
  expect((await chat.tap("Done")).body).toContain("Images that will be sent: two.png");
  await chat.tap("Submit");
  expect((await asked).details.answers[0].images.map(({ name }) => name)).toEqual(["two.png"]);
});

test("an approval's last dialog names its command, and words there deny it", async () => {
  const { asked, chat } = await start(undefined, { agentWait: approval() }, { relayed: { approvals: true } });
  expect((await chat.tap("Allow")).body).toContain(COMMAND);
  expect((await chat.write("not that token")).body).toContain("Deny, with your reason");
  await chat.tap("Submit");
  expect((await asked).answer).toEqual({ kind: "deny", reason: "not that token" });
});

test("a wait that can only be read says where to answer, and can only be dismissed", async () => {
  const agentWait = approval(COMMAND, { readOnly: "needsFlag" });
  const { asked, chat } = await start(undefined, { agentWait }, { relayed: { approvals: true } });
  const dialog = await chat.look();
  expect([labelsOf(dialog), dialog.body]).toEqual([["Dismiss"], expect.stringContaining("Answer in test.")]);
  await chat.tap("Dismiss");
  await chat.tap("Submit");
  expect((await asked).answer).toBeUndefined();
});

test("nothing but Submit ends a questionnaire, and a dialog that is opened again has the same step", async () => {
  const host = await serveHere();
  const chat = await attachChat(host);
  const moves = fc.array(fc.oneof(fc.nat(), fc.nat(), fc.constantFrom("words", "", null)), { minLength: 12 });
  function replyTo({ items, typing }, move) {
    if (move === null) return null;
    if (!items) return { text: `${move}` };
    if (typeof move === "string" && typing?.ownAnswer !== undefined) return { indices: [typing.ownAnswer], text: move };
    const harmless = [...items.keys()].filter((index) => items[index].label !== "Submit");
    return { indices: [harmless[Number(move.length ?? move) % harmless.length]] };
  }
  const property = fc.asyncProperty(arbitraryCall, moves, async (call, moves) => {
    fc.pre(!JSON.stringify(call).includes('"secret":true'));
    const withdrawal = new AbortController();
    const asked = host.ask(call, { signal: withdrawal.signal });
    for (const move of moves) {
      const next = await chat.act((dialog) => replyTo(dialog, move));
      expect(next?.step).toBe((await chat.look()).step);
    }
    withdrawal.abort();
    expect((await asked).details.ending).toBe("interrupted");
  });
  await fc.assert(property, fuzz(15));
});
