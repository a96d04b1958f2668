import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { attachFile, png } from "../../support/images.js";
import { journalFiles } from "../../support/journal.js";
import { serveHere } from "../../support/sidecar.js";
import { LAYOUT } from "./calls.js";
import { NEW, OLD, startMcp } from "./client.js";

test.each([OLD, NEW])("a client of MCP $era gets each image, or a sentence with its path", async (sdk) => {
  const parent = await serveHere({ attachesImages: true });
  const { client } = await startMcp(sdk, { scratch: parent.scratch, env: { ASK_SIDECAR_SOCKET: parent.socket } });
  const asked = sdk.call(client, { name: "ask_user", arguments: { questions: [LAYOUT] } });
  await attachFile(parent, "gone.png", png(1));
  rmSync(journalFiles(parent.scratch, ".png")[0]);
  await attachFile(parent, "huge.png", Buffer.concat([png()], 9_000_000));
  await attachFile(parent, "small.png");
  await parent.send("confirm");
  const [first, ...rest] = (await asked).content;
  const [gone, huge] = JSON.parse(first.text).answers[0].images;
  expect(rest).toEqual([
    { type: "text", text: `The user's image ${gone} is gone or can't be read.` },
    { type: "text", text: `The user's image ${huge} could not be included here. Open that file.` },
    { type: "image", mimeType: "image/png", data: png().toString("base64") },
  ]);
});
