// /reload can bring another version of the extension into a process that holds the sidecar of the one before.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { database, picked } from "../../support/calls.js";
import { LINES, startPi } from "../../support/pi.js";
import { sidecarsBelow } from "../../support/processes.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { socketIn } from "../../support/sockets.js";
import { startScript } from "../subagents/children.js";

const OURS = join(ROOT, "client-pi/ask-sidecar.ts");

function copyBuild({ root }) {
  for (const path of ["client-pi/ask-sidecar.ts", "dist/extension.cjs", "dist/sidecar.cjs"]) {
    cpSync(join(ROOT, path), join(root, "copy", path));
  }
  return join(root, "copy/client-pi/ask-sidecar.ts");
}

function reloadWith(pi, extension) {
  const file = join(pi.scratch.agentDir, "settings.json");
  pi.scratch.write(file, { ...JSON.parse(readFileSync(file, "utf8")), extensions: [extension] });
  pi.send("/reload");
}

describe.each(LINES)("on $name pi", (line) => {
  test("another version's sidecar is replaced at the same socket", async () => {
    const scratch = makeScratch();
    const pi = await startPi(line, { scratch, ours: false, settings: { extensions: [copyBuild(scratch)] } });
    const [socket, theirs] = [await socketIn(scratch), await pi.sidecarPid()];
    reloadWith(pi, OURS);
    const ours = await pi.sidecarPid(theirs);
    expect(sidecarsBelow(pi.pid)).toEqual([ours]);
    await pi.waitFor("another build of pi-ask-sidecar");
    expect(await socketIn(scratch)).toBe(socket);
    const script = await startScript(pi, database(), "scout");
    await pi.waitForPanel();
    pi.press("enter");
    expect(await script.result()).toEqual(picked("Postgres"));
  });

  test("a build that changes in place is not loaded again, so its path can stand for its version", async () => {
    const scratch = makeScratch();
    const pi = await startPi(line, { scratch, ours: false, settings: { extensions: [copyBuild(scratch)] } });
    const sidecar = await pi.sidecarPid();
    scratch.write("copy/dist/extension.cjs", 'throw new Error("Loaded again");');
    pi.send("/reload");
    await pi.waitFor("Reloaded");
    expect(await pi.ask(database())).not.toContain("another build");
    expect(sidecarsBelow(pi.pid)).toEqual([sidecar]);
  });
});
