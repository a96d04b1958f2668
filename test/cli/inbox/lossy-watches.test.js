// Real processes that take themselves to be on macOS, where a folder watch loses events.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeMac } from "../../support/mac.js";
import { remove } from "../../support/remove.js";
import { announcements, startSidecar } from "../../support/sidecar.js";
import { listensAgain } from "../../support/sockets.js";
import { until } from "../../support/until.js";
import { answered, openHook, SILENT, startHook } from "../agents/claude-events.js";
import { askFromHosts, openInbox, yesOrNo } from "./open-inbox.js";

describe.each([
  ["start late", 300],
  ["lose every event", 3_600_000],
])("where watches %s", (_, gapMs) => {
  function makeScratch() {
    const { scratch, logs } = makeMac();
    scratch.env.ASK_TEST_WATCH_GAP_MS = `${gapMs}`;
    return { ...scratch, ...logs };
  }

  test("an open inbox finds each agent that starts later, also after a cleaner has run", async () => {
    const scratch = makeScratch();
    const inbox = await openInbox(scratch);
    await askFromHosts(scratch, { first: yesOrNo("Deploy?") });
    await inbox.waitFor("Deploy?");
    remove(scratch.stateDir);
    await askFromHosts(scratch, { second: yesOrNo("Tag it?") });
    await inbox.waitFor("1 more waiting");
  });

  test("a sidecar puts back its announcement and its socket, each time that they are removed", async () => {
    const scratch = makeScratch();
    const host = await startSidecar({ scratch });
    for (let round = 0; round < 2; round++) {
      await until(() => announcements(scratch).length === 1, "the announcement");
      remove(join(scratch.stateDir, "screens"));
      rmSync(host.socket);
      await listensAgain(host.socket);
    }
    await until(() => announcements(scratch).length === 1, "the announcement");
  });

  test("Claude's hook withdraws its question once Claude has the answer, also after its notes were deleted", async () => {
    const scratch = makeScratch();
    const hook = await openHook(scratch);
    remove(join(scratch.stateDir, "hooks"));
    await startHook(scratch, answered()).exited;
    expect(await hook.exited).toMatchObject(SILENT);
  });
});
