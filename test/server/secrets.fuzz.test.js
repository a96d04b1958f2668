import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { arbitraryCall } from "../support/arbitrary-call.js";
import { arbitraryIntents, inEditor } from "../support/arbitrary-intents.js";
import { fuzz } from "../support/fuzz.js";
import { makeScratch } from "../support/scratch.js";
import { connectToSocket, serveHere } from "../support/sidecar.js";
import { filesSoFar } from "../support/text-so-far.js";

// Whole groups of three bytes, so that it also shows in the base64 of a text that starts with it.
const SECRET = "hunter2-x";
const reveals = (text) => text.includes(SECRET) || text.includes(btoa(SECRET));

const withSecrets = arbitraryCall.map(({ questions: [first, ...rest] }) => ({
  questions: [{ ...first, secret: true }, ...rest],
}));

test("a secret is in no frame to the screen and in no file, and the asker never gets its mask", async () => {
  const scratch = makeScratch();
  const handlers = { explain: ({ prompt }) => ({ text: prompt }) };
  const env = { ASK_SIDECAR_LOG: join(scratch.root, "trace.log") };
  const host = await serveHere({ scratch, env, handlers, explains: true, attachesImages: true });
  let frames = "";
  host.streams.input.on("data", (chunk) => {
    frames += chunk;
  });
  const asker = await connectToSocket(host.socket);
  let [keys, delivered] = [0, 0];

  async function visit(call, params, intents) {
    const abort = new AbortController();
    const asked = asker.ask(call, { ...params, signal: abort.signal });
    await host.waitForView();
    for (const intent of intents) {
      if (!host.view) break;
      const typed = host.view.editor?.secret && intent.text ? { ...intent, text: SECRET + intent.text } : intent;
      await host.send(inEditor(typed, host.view));
    }
    // Random intents seldom submit, and no other ending sends the secret.
    if (host.view && keys % 2 === 0) await host.send("submit");
    abort.abort();
    const { details, result, text } = await asked;
    await host.request("ping");
    expect(reveals(JSON.stringify(details))).toBe(false);
    for (const { tab } of details.answers.filter(({ secret }) => secret)) {
      expect(result.answers.find((answer) => answer.tab === tab).custom).toContain(SECRET);
    }
    expect(text).not.toContain("•");
    if (reveals(text)) {
      expect(details.ending).toBe("submitted");
      delivered++;
    }
    expect(filesSoFar(scratch.root).filter((file) => reveals(file.text))).toEqual([]);
  }

  const property = fc.asyncProperty(withSecrets, arbitraryIntents, arbitraryIntents, async (call, first, second) => {
    const key = `${keys++}`;
    const answer = [{ kind: "focus", row: call.questions[0].options.length }, { kind: "select" }];
    await visit(call, { key }, [...answer, { kind: "draft", text: "\x07" }, { kind: "save", text: "\x07" }, ...first]);
    await visit(call, { key, reopen: true }, second);
    expect(reveals(frames)).toBe(false);
    frames = "";
  });
  await fc.assert(property, fuzz(30));
  expect(delivered).toBeGreaterThan(0);
  expect(host.notifications("warning")).toEqual([]);
});
