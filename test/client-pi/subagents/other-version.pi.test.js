import { describe, expect, test } from "vitest";
import { DEPLOY } from "../../cli/command.js";
import { listenAs, MISMATCH, refuses } from "../../support/fake-parent.js";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, startPrintPi, startRpcPi } from "../../support/pi.js";

describe.each(["parent", "inbox"])("a %s of another protocol version", (role) => {
  test.each(DEFAULT_LINES)("is named to pi's model ($name pi)", async (line) => {
    const { scratch } = await listenAs(role, refuses);
    const { model } = await startPrintPi(line, "Ask.", { scratch, script: [askUser(DEPLOY)] });
    expect(await model.nextResultText()).toMatch(MISMATCH);
  });
});

describe("a parent of another protocol version is passed over, with a warning,", () => {
  test.each(DEFAULT_LINES)("for the dialogs of whoever drives pi ($name pi)", async (line) => {
    const { scratch } = await listenAs("parent", refuses);
    const pi = await startRpcPi(line, { scratch, script: [askUser(DEPLOY)] });
    pi.send("Ask.");
    expect((await pi.nextDialog()).title).toContain("Deploy now?");
    const notices = pi.events.filter(({ method }) => method === "notify");
    expect(notices).toMatchObject([{ message: expect.stringMatching(MISMATCH) }]);
  });
});
