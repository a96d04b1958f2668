import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { database, picked } from "../../support/calls.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { remove } from "../../support/remove.js";
import { makeScratch } from "../../support/scratch.js";
import { listensAgain, socketIn } from "../../support/sockets.js";
import { assign, piCommand, run, startScript } from "./children.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("a child asks when the temp folder has spaces, quotes and accents", async () => {
    const scratch = makeScratch();
    const TMPDIR = dirname(scratch.write(`it's a "tëmp" $dir/keep`, ""));
    const pi = await startPi(line, { scratch, env: { TMPDIR }, script: [run(...piCommand(line, "-p", "Odd task"))] });
    const isChild = assign(pi.model, "Odd task", askUser(database()));
    pi.send("Delegate.");
    await pi.waitForPanel();
    expect(await socketIn({ tmp: TMPDIR })).toMatch(/\.sock$/);
    pi.press("enter");
    expect(await pi.model.nextResult(isChild)).toEqual(picked("Postgres"));
  });

  test("a script asks in pi after the socket's folder was deleted, and quitting leaves nothing", async () => {
    const pi = await startPi(line);
    const socket = await socketIn(pi.scratch);
    remove(dirname(socket));
    await listensAgain(socket);
    const script = await startScript(pi, database(), "late");
    await pi.waitForPanel();
    pi.press("enter");
    expect(await script.result()).toEqual(picked("Postgres"));
    await pi.waitFor("✓ db: 2. Postgres");
    pi.kill("SIGTERM");
    await waitUntilNothingIsLeft(pi.scratch);
  });
});
