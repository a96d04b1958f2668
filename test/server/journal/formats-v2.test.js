// Every release must open this sample, which came from a real run. Only its paths were changed.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { resultOf } from "../../../protocol/result/result.ts";
import { isDetails } from "../../../protocol/validators.generated.js";
import { copyJournal, journalFiles } from "../../support/journal.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { serveHere } from "../../support/sidecar.js";

const SAMPLE = join(ROOT, "test/fixtures/journal-v2");
const LOGO = { tab: "Logo", answer: "Something else", notes: { "Something else": "like this" } };

test("details with a secret and an image give a result that has the image, and no mask", () => {
  const details = JSON.parse(readFileSync(join(SAMPLE, "details.json"), "utf8"));
  expect(isDetails(details)).toBe(true);
  expect(JSON.parse(resultOf(details).text).answers).toEqual([{ ...LOGO, images: [expect.stringMatching(/\.png$/)] }]);
});

test("version 2 of the journal gives back its image, and asks for its secret again", async () => {
  const scratch = makeScratch();
  copyJournal(join(SAMPLE, "journal"), scratch);
  const host = await serveHere({ scratch });
  const asked = host.ask(undefined, { key: "release" });
  expect(await host.waitForView()).toMatchObject({ callTitle: "Release", editor: { secret: true } });
  await host.save("again");
  await host.send("confirm");
  const images = journalFiles(scratch, ".png").map((path) => `/state/journal/${basename(path)}`);
  expect((await asked).result.answers).toEqual([
    { tab: "Token", custom: "again" },
    { ...LOGO, images },
  ]);
  expect(host.notifications("warning")).toEqual([]);
});
