import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { startWeb } from "../../support/web.js";
import { freshLink } from "./browser.js";

/** As on a busy machine, the process stands still before each move of a socket. */
const STALLING = `
  const fs = require("node:fs");
  const rename = fs.renameSync;
  fs.renameSync = (from, to) => {
    if (to.includes(".sock")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
    rename(from, to);
  };
  require("node:module").syncBuiltinESMExports();`;

test("a slow server whose state folder another has taken over quits, and leaves that one's files", async () => {
  const scratch = makeScratch();
  const env = { NODE_OPTIONS: `--require ${scratch.write("stalling.cjs", STALLING)}` };
  const first = await startWeb(scratch, undefined, { env });
  first.kill("SIGSTOP");
  rmSync(join(scratch.stateDir, "web"), { recursive: true });
  const second = await startWeb(scratch);
  first.kill("SIGCONT");
  expect(await first.exited).toMatchObject({ code: 1, stderr: expect.stringContaining("has taken it over") });
  expect(JSON.parse(readFileSync(join(scratch.stateDir, "web/address.json"), "utf8")).pid).toBe(second.pid);
  expect((await freshLink(scratch)).split("#")[0]).toBe(second.url);
});
