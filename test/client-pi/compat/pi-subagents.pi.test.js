import { join } from "node:path";
import { expect, test } from "vitest";
import { database } from "../../support/calls.js";
import { askUser } from "../../support/model.js";
import { NEW, startPi } from "../../support/pi.js";
import { makeScratch, ROOT } from "../../support/scratch.js";

test("pi-subagents has made its registry of bans by its first launch, and names the child in its prompt", async () => {
  const scratch = makeScratch();
  scratch.write("agent/agents/helper.md", "---\nname: helper\ndescription: Helps\nasync: false\n---\nYou help.\n");
  const settings = { packages: [join(ROOT, "node_modules/pi-subagents")] };
  const pi = await startPi(NEW, { scratch, settings, script: [askUser(database())], cols: 120, rows: 50 });
  // A command, since a turn of the parent would make the registry too.
  pi.send("/run helper Pick the storage");
  expect((await pi.model.nextRequest()).tools).toContain("ask_user");
  expect(await pi.waitFor("Type something.")).toMatch(/helper \(.*project\) asks/);
});
