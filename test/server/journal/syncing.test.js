// An ending must outlast a power cut, and no key may wait for that.
import { expect, test } from "vitest";
import { spoilDisk, stallSyncs, syncedPaths } from "../../support/bad-disk.js";
import { pick, text } from "../../support/calls.js";
import { attachFile } from "../../support/images.js";
import { journalFiles, journalFolder, waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { attachScreen, connectToSocket, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { saved } from "./drafts.js";

function startOnDisk(fault = { delayMs: 100 }, options = {}) {
  const scratch = makeScratch();
  spoilDisk(scratch, { calls: ["sync"], ...fault });
  return startSidecar({ scratch, attachesImages: true, ...options });
}

const fileThenFolder = (scratch) => [expect.stringMatching(/\.tmp$/), journalFolder(scratch)];

test.each(["confirm", "decline"])("%s is synced before the view closes or anybody has the result", async (intent) => {
  const heard = [];
  const note = () => void heard.push(syncedPaths(host.scratch));
  const host = await startOnDisk(undefined, { handlers: { "view/close": note, "ask/ended": note } });
  const asked = (await connectToSocket(host.socket)).ask(pick(), { key: "k" }).then(note);
  await Promise.all([host.send(intent), asked]);
  await until(() => heard.length === 3);
  expect(heard).toEqual(Array(3).fill(fileThenFolder(host.scratch)));
});

test("a draft is not synced until its question is interrupted", async () => {
  const host = await startOnDisk();
  const abort = new AbortController();
  const asked = host.ask(text(), { key: "k", signal: abort.signal });
  await host.waitForView();
  await host.draft("half a thought");
  await waitUntilSaved(host.scratch, "half a thought");
  expect(syncedPaths(host.scratch)).toEqual([]);
  abort.abort();
  await asked;
  expect(syncedPaths(host.scratch)).toEqual(fileThenFolder(host.scratch));
});

test("an image is synced with the ending that names it", async () => {
  const host = await startOnDisk();
  const asked = host.ask(pick(), { key: "k" });
  await attachFile(host, "shot.png");
  expect(syncedPaths(host.scratch)).toEqual([]);
  await host.send("confirm");
  const [image] = (await asked).result.answers[0].images;
  expect(syncedPaths(host.scratch)).toEqual([image, ...fileThenFolder(host.scratch)]);
});

// A key that waited would be let through only with the warning of a slow disk.
test("keys go on while another screen's ending, and then its acknowledgement, is being synced", async () => {
  const host = await startOnDisk({});
  const { scratch } = host;
  host.ask(pick("Mine?"), { key: "mine" });
  await host.waitForView();
  const child = await connectToSocket(host.socket);
  const asked = child.ask(pick("Theirs?"), { key: "theirs" });
  const phone = await attachScreen(host);
  await phone.open(1);

  async function moveDuring(write, row) {
    const resume = stallSyncs(scratch);
    const written = write();
    await until(() => journalFiles(scratch, ".tmp").length > 0);
    expect((await host.send({ kind: "focus", row })).cursor).toBe(row);
    resume();
    await written;
  }
  await until(() => saved(scratch).length === 2 && journalFiles(scratch, ".tmp").length === 0);
  await moveDuring(() => Promise.all([phone.send("confirm"), asked]), 1);
  await moveDuring(() => child.request("ask/ack", { key: "theirs" }), 0);
  expect(host.notifications("warning")).toEqual([]);
});

test.each([
  ["EINVAL", []],
  ["EIO", [{ message: expect.stringMatching(/can't be saved.*EIO/) }]],
])("a sync that fails with %s costs no answer", async (code, warnings) => {
  const host = await startOnDisk({ code });
  const asked = host.ask(pick(), { key: "k" });
  await host.send("confirm");
  expect((await asked).result.answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
  expect(host.notifications("warning")).toEqual(warnings);
});
