// Two pis on one session give one result.
import { describe, expect, test } from "vitest";
import { runCommand } from "../../cli/command.js";
import { database, pick, picked } from "../../support/calls.js";
import { askUser } from "../../support/model.js";
import { LINES, startPi, startPrintPi } from "../../support/pi.js";
import { makeScratch } from "../../support/scratch.js";
import { openInSharedSidecar } from "../../support/sidecar.js";
import { askForLater, endPending, outlastDelivery, ROW, say } from "../later/pending.js";
import { crash, expectNothingOffered, lateResultsIn, lateTurn, toolResultsIn } from "./half-answered.js";

const TOLD = "This session's question is open in another pi";

async function reload(pi) {
  pi.send("/reload");
  await pi.waitFor("Reloaded");
  await outlastDelivery();
}

// The lines differ in what /reload keeps.
describe.each(LINES)("on $name pi", (line) => {
  test("the second pi says where the question is, and asks no call of that turn, even after /reload", async () => {
    const dying = await startPi(line);
    await dying.ask(database(), pick());
    await crash(dying, "Postgres");
    const first = await dying.resume();
    await first.waitForPanel("Postgres");
    const second = await dying.resume();
    await second.waitFor(TOLD);

    first.press("enter");
    await first.waitForPanel("Beta");
    first.press("enter");
    expect(lateResultsIn(await lateTurn(first, 2))).toHaveLength(2);
    await reload(second);
    expect(second.output).not.toContain("▸");
    await expectNothingOffered(second);
    expect(second.model.requests).toHaveLength(2);
  });

  test("`pi -c` leaves its question to a `pi -p` that still waits, and names the inbox", async () => {
    const scratch = makeScratch();
    await runCommand(scratch, ["service", "start"]);
    const first = await startPrintPi(line, "Ask me.", { scratch, script: [askUser(database())] });
    const screen = await openInSharedSidecar(scratch);
    const second = await startPi(line, { scratch, model: first.model, args: ["-c"] });
    await second.waitFor(new RegExp(`${TOLD}.*ask-sidecar\\s+inbox`, "s"));

    await screen.send("confirm");
    await first.exited;
    await reload(second);
    expect(second.output).not.toContain("▸");
    expect(first.model.requests).toHaveLength(2);
    expect(toolResultsIn(first.model.requests[1])).toEqual([expect.stringContaining("Postgres")]);
  });

  test("a pending question stays in the first pi, and the second one's model reads that no answer will come", async () => {
    const first = await startPi(line);
    await askForLater(first, database());
    const { scratch, model } = first;
    const second = await startPi(line, { scratch, model, args: ["-c"] });
    await second.waitFor(TOLD);

    await endPending(first, "enter");
    expect(lateResultsIn(await lateTurn(first))).toEqual([picked("Postgres")]);
    await reload(second);
    second.send("/ask-user open");
    await second.waitFor("No question is left for later.");
    expect(model.requests).toHaveLength(3);
    const request = await say(second, "Anything else?");
    expect(toolResultsIn(request)).toEqual([expect.stringContaining("No answer to this will come")]);
    expect(lateResultsIn(request)).toEqual([]);
    expect(second.output).not.toMatch(ROW);
  });
});
