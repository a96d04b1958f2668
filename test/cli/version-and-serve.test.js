import { expect, it } from "vitest";
import { startProgram } from "../support/program.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { openWire } from "../support/wire.js";
import { runCommand, version } from "./command.js";

it("--version prints the package's version", async () => {
  expect(await runCommand(makeScratch({ asInstalled: true }), ["--version"])).toMatchObject({
    code: 0,
    stdout: `${version}\n`,
  });
});

it("serve --stdio is the sidecar, and exits when its stdin closes", async () => {
  const { cwd, env } = makeScratch({ asInstalled: true });
  const { child, exited } = startProgram(SYSTEM_NODE, [CLI, "serve", "--stdio"], { cwd, env, keepStdout: false });
  const wire = openWire({ input: child.stdout, output: child.stdin });
  const params = { protocolVersion: 1, client: { name: "test" }, presents: "nothing" };
  wire.send({ id: 1, method: "initialize", params });
  expect((await wire.reply(1)).result.server).toEqual({ name: "pi-ask-sidecar", version });
  child.stdin.end();
  expect((await exited).code).toBe(0);
});
