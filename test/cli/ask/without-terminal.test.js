import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { serveHere, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { DEPLOY, runCommand, startCommand } from "../command.js";
import { scratchWith, YES } from "./call-file.js";

describe("ask without a terminal", () => {
  const input = JSON.stringify(DEPLOY);

  const pretty = JSON.stringify({ question: "Café 数据?" }, null, 2);

  it("asks on the parent's screen, and says who asks from where", async () => {
    const parent = await serveHere();
    const env = { ASK_SIDECAR_SOCKET: parent.socket };
    const command = startCommand(parent.scratch, ["ask", "--name", "release.sh"], { input, env });
    expect((await parent.waitForView()).asker).toBe(`release.sh (${parent.scratch.cwd})`);
    await parent.send("confirm");
    expect(await command.exited).toMatchObject({ code: 0, stdout: `${YES}\n`, stderr: "" });
  });

  it("waits whatever the call says, and is offered no later", async () => {
    const parent = await serveHere({ listsPending: true });
    const options = { input: JSON.stringify({ ...DEPLOY, wait: false }), env: { ASK_SIDECAR_SOCKET: parent.socket } };
    const command = startCommand(parent.scratch, ["ask"], options);
    expect((await parent.waitForView()).actions).not.toHaveProperty("later");
    await parent.send("confirm");
    expect(await command.exited).toMatchObject({ code: 0, stdout: `${YES}\n`, stderr: "" });
  });

  it("takes its question off the parent's screen when interrupted", async () => {
    const parent = await serveHere();
    const command = startCommand(parent.scratch, ["ask"], { input, env: { ASK_SIDECAR_SOCKET: parent.socket } });
    await parent.waitForView();
    command.kill("SIGTERM");
    expect(await command.exited).toMatchObject({ code: 143, stdout: expect.stringContaining('"interrupted":true') });
    await until(() => !parent.view, "the view to close");
  });

  it("exits with 5 when the parent's auto mode answers", async () => {
    const parent = await startSidecar();
    await parent.request("configure", { auto: true });
    const call = JSON.stringify({ ...DEPLOY, recommended: 1, reason: "it is Friday" });
    const env = { ASK_SIDECAR_SOCKET: parent.socket };
    const { code, stdout } = await runCommand(parent.scratch, ["ask"], { input: call, env });
    expect([code, JSON.parse(stdout).answers[0]]).toMatchObject([5, { answer: "No", auto: true }]);
  });

  it("exits with 3 when there is nobody to ask, even with a stale socket", async () => {
    const scratch = makeScratch();
    const env = { ASK_SIDECAR_SOCKET: join(scratch.tmp, "gone.sock") };
    const ended = await runCommand(scratch, ["ask"], { input, env });
    expect(ended).toMatchObject({ code: 3, stdout: "", stderr: expect.stringContaining("never saw the questions") });
  });

  it.each([
    ["a bad call", '{"questions":[{"options":["Other"]}]}', /questions\[0\]: .*questions\[0\]\.options\[0\]/s],
    ["a trailing comma", '{"question": "Deploy?",}', /call\.json is not valid JSON .*position 23/],
    ["an empty file", " \r\n", /call\.json is empty/],
    ["another encoding", Buffer.from('{"question":"Café?"}', "latin1"), /Save it as UTF-8/],
    ["a call past the limit", JSON.stringify({ question: "x".repeat(3_000_000) }), /over 1 MiB/],
  ])("refuses %s with exit code 2", async (_, content, cause) => {
    const ended = await runCommand(scratchWith(content), ["ask", "call.json"]);
    expect(ended).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(cause) });
  });

  it("names a file that it can't read", async () => {
    const ended = await runCommand(makeScratch(), ["ask", "missing.json"]);
    expect(ended).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("Can't read missing.json") });
  });

  it.each([
    ["with a byte order mark", Buffer.from(`\ufeff${pretty}`)],
    ["with CRLF", Buffer.from(pretty.replaceAll("\n", "\r\n"))],
    ["as UTF-16 LE", Buffer.from(`\ufeff${pretty}`, "utf16le")],
    ["as UTF-16 BE", Buffer.from(`\ufeff${pretty}`, "utf16le").swap16()],
  ])("reads a file saved %s", async (_, bytes) => {
    const scratch = scratchWith(bytes);
    const parent = await serveHere({ scratch });
    startCommand(scratch, ["ask", "call.json"], { env: { ASK_SIDECAR_SOCKET: parent.socket } });
    expect((await parent.waitForView()).title).toBe("Café 数据?");
  });
});
