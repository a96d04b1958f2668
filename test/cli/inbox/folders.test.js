import { test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { openInbox, yesOrNo } from "./open-inbox.js";

test("the list tells apart two long folders that end alike", async () => {
  const scratch = makeScratch();
  for (const project of ["api", "site"]) {
    const host = await startSidecar({ scratch });
    const cwd = `/srv/${project}/${"packages/".repeat(12)}web`;
    host.ask(yesOrNo("Deploy?"), { key: project, shownAs: { name: "pi", cwd } }).catch(() => {});
    await host.waitForView();
  }
  const inbox = await openInbox(scratch);
  await inbox.waitFor("api/…/web");
  await inbox.waitFor("site/…/web");
});
