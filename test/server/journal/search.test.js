import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MASK } from "../../../protocol/constants.ts";
import { INTERVIEW, text } from "../../support/calls.js";
import { copyJournal, journalFolder, waitUntilSaved } from "../../support/journal.js";
import { storedBy } from "../../support/samples-v1.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { serveHere } from "../../support/sidecar.js";
import { draft, leaveDraft } from "./drafts.js";
import { amend, answerText, finish } from "./past.js";

const search = (host, words = [], limit = 100) => host.request("journal/search", { words, limit });
const questionsFor = async (host, ...words) =>
  (await search(host, words)).items.map(({ details }) => details.questions[0].question);

test("gives the details that the asker got, newest first by when it was asked, up to the limit", async () => {
  const host = await serveHere();
  const origin = { name: "scout", cwd: "/srv/shop" };
  await answerText(host, "First?", "one");
  const { key: _, ...details } = (await answerText(host, "Second?", "two", { origin })).details;
  const later = new Date(Date.now() + 60_000);
  utimesSync(await waitUntilSaved(host.scratch, "First?"), later, later);
  expect(await search(host, [], 1)).toEqual({
    total: 2,
    items: [{ id: expect.stringMatching(/^[0-9a-f]{32}$/), askedAt: expect.any(Number), asker: origin, details }],
  });

  const shownAs = { name: "pi “Checkout”", cwd: "/srv/till" };
  await amend(host.scratch, "Second?", { shownAs, answeredOn: "inbox" });
  expect((await search(host, ["checkout"])).items).toMatchObject([
    { asker: shownAs, details: { origin, answeredOn: "inbox" } },
  ]);
});

test("every word must occur, in any case, in what was asked or sent, or in who asked", async () => {
  const host = await serveHere();
  await answerText(host, "Which street?", "Hauptstraße, Cafe\u0301 ΟΔΟΣΤ");
  const act = async () => {
    await host.send("note");
    await host.save("slim");
    await host.send("confirm");
    await host.save("Finder");
    await host.send("message");
    await host.save("hurry");
    await host.send("confirm");
  };
  await finish(host, { ...INTERVIEW, title: "Redesign" }, act, { origin: { name: "scout", cwd: "/srv/shop" } });
  const words = ["FILTERS", "called", "sidebar", "slim", "finder", "hurry", "redesign", "scout", "srv/shop"];
  expect(await questionsFor(host, ...words)).toEqual(["Where do the filters go?"]);
  expect(await questionsFor(host, "STRASSE", "café", "οδος")).toEqual(["Which street?"]);
  for (const absent of [["filters", "street"], ["Top bar"], ["submitted"], [".*"]]) {
    expect(await questionsFor(host, ...absent)).toEqual([]);
  }
});

test("has no open questionnaire, no unsent text and no secret", async () => {
  const scratch = makeScratch();
  await leaveDraft({ scratch }, "still typing");
  await waitUntilSaved(scratch, "still typing");
  const host = await serveHere({ scratch });
  await finish(host, text("Declined?"), async () => {
    await draft(host, "never sent");
    await host.send("leave", "decline", "decline");
  });
  await waitUntilSaved(scratch, "never sent");
  const token = { questions: [{ question: "Token?", secret: true }] };
  const { details } = await finish(host, token, () => host.save("hunter2"));

  const all = await search(host);
  expect(all.items.map((item) => item.details.ending)).toEqual(["submitted", "declined"]);
  expect(all.items[0].details.answers).toEqual(details.answers);
  for (const hidden of ["typing", "never", "hunter2"]) {
    expect(JSON.stringify(all)).not.toContain(hidden);
    expect(await questionsFor(host, hidden)).toEqual([]);
  }
});

test("passes over damaged files, and leaves them as they are", async () => {
  const host = await serveHere();
  await answerText(host, "Whole?", "yes");
  const whole = readFileSync(await waitUntilSaved(host.scratch, "Whole?"), "utf8");
  const folder = journalFolder(host.scratch);
  const files = { "1.json": whole.slice(0, 99), "2.json": '{"version":99}', "3.json": "null", "4.unreadable": whole };
  for (const [name, content] of Object.entries(files)) host.scratch.write(join(folder, "0".repeat(31) + name), content);
  const contents = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  const before = contents();
  expect(await questionsFor(host)).toEqual(["Whole?"]);
  expect(contents()).toEqual(before);
});

test.each(["new", "old"])("finds what version 1 stored on %s pi", async (line) => {
  const host = await serveHere({ scratch: storedBy(line).withJournal() });
  expect(await questionsFor(host, "pdf", "for now")).toEqual(["Which database?"]);
  expect(await questionsFor(host, "scout")).toEqual(["Which branch?"]);
});

test("finds what version 2 stored, with its image and a mask for its secret", async () => {
  const scratch = makeScratch();
  copyJournal(join(ROOT, "test/fixtures/journal-v2/journal"), scratch);
  const { items } = await search(await serveHere({ scratch }), ["like this"]);
  expect(items.map(({ details }) => details.answers)).toMatchObject([
    [{ kind: "custom", custom: MASK, secret: true }, { images: [{ name: "logo.png" }] }],
  ]);
});

test("a reopening replaces the ending only once it has ended, and not with a decline", async () => {
  const host = await serveHere();
  const standing = async () => (await host.request("journal/search", { words: [], limit: 9 })).items;
  const reopen = () => host.ask(undefined, { key: "k", reopen: true });
  const first = host.ask({ question: "Roll back?", options: ["Yes", "No"] }, { key: "k" });
  await host.send("confirm");
  await first;
  const delivered = await standing();
  for (const _ of [1, 2]) {
    const again = reopen();
    await host.send({ kind: "focus", row: 1 }, "select");
    expect(await standing()).toEqual(delivered);
    await host.send("decline", "decline");
    await again;
  }
  expect(await standing()).toEqual(delivered);
  const last = reopen();
  await host.send("confirm");
  await last;
  expect(await standing()).toMatchObject([{ details: { answers: [{ options: [{ label: "No" }] }] } }]);
});
