import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { startWeb } from "../../support/web.js";
import { freshLink } from "./browser.js";

test("a server whose state folder another has taken over quits, and leaves that one's files", async () => {
  const scratch = makeScratch();
  const first = await startWeb(scratch);
  first.kill("SIGSTOP");
  rmSync(join(scratch.stateDir, "web"), { recursive: true });
  const second = await startWeb(scratch);
  first.kill("SIGCONT");
  expect(await first.exited).toMatchObject({ code: 1, stderr: expect.stringContaining("has taken it over") });
  expect(JSON.parse(readFileSync(join(scratch.stateDir, "web/address.json"), "utf8")).pid).toBe(second.pid);
  expect((await freshLink(scratch)).split("#")[0]).toBe(second.url);
});
