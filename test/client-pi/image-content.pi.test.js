// The test answers on a parent's sidecar, so pi is also a subagent here.
import { describe, expect, test } from "vitest";
import { pick } from "../support/calls.js";
import { attachFile, png } from "../support/images.js";
import { askUser } from "../support/model.js";
import { LINES, preparePi, startRpcPi } from "../support/pi.js";
import { startSidecar } from "../support/sidecar.js";

/** The widths of the PNGs in a request to the model. */
const widthsIn = ({ messages }) =>
  messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap(({ image_url }) => (image_url ? Buffer.from(image_url.url.split(",")[1], "base64").readUInt32BE(16) : []));

describe.each(LINES)("on $name pi", (line) => {
  test("the model sees the images, scaled to fit, in a tool result and in a late answer", async () => {
    const parent = await startSidecar({ attachesImages: true });
    const { scratch } = parent;
    const { model } = await preparePi(line, { scratch });
    const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "none" };
    const models = [{ id: "seeing", name: "seeing", input: ["text", "image"], reasoning: false }];
    const limits = {
      contextWindow: 100_000,
      maxTokens: 1000,
      cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    };
    const registration = JSON.stringify({ ...provider, models: models.map((each) => ({ ...each, ...limits })) });
    const extension = scratch.write(
      "seeing.ts",
      `export default (pi) => pi.registerProvider("eyes", ${registration});`,
    );
    const pi = await startRpcPi(line, {
      scratch,
      model,
      script: [askUser(pick())],
      extensions: [extension],
      args: ["--provider", "eyes", "--model", "seeing"],
      env: { ASK_SIDECAR_SOCKET: parent.socket },
    });
    pi.send("Ask.");
    await attachFile(parent, "small.png", png(5));
    await attachFile(parent, "wide.png", png(9000, 90));
    await parent.send("confirm");
    const request = await model.nextRequest(({ toolResults }) => toolResults.length > 0);
    expect(JSON.parse(request.toolResults[0]).answers[0].images).toHaveLength(2);
    expect(widthsIn(request)).toEqual([5, 2000]);

    await pi.nextEvent("agent_end");
    pi.send("/ask-user reopen");
    await parent.send("message");
    await attachFile(parent, "note.png", png(7));
    await parent.send("leave", "confirm");
    const late = await model.nextRequest(({ prompt }) => prompt.includes("It replaces any earlier result for them"));
    expect(widthsIn(late)).toEqual([5, 2000, 5, 2000, 7]);
  });
});
