import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { journalFolder, waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { DEFAULT_LINES } from "../../support/pi.js";
import { signal, waitUntilGone } from "../../support/processes.js";
import { makeScratch } from "../../support/scratch.js";
import { answerRest, lateResultsIn, lateTurn, startHalfAnswered, WHOLE } from "./half-answered.js";

async function killSidecar(pi) {
  const pid = await pi.sidecarPid();
  signal(pid, "SIGKILL");
  await waitUntilGone(pid);
}

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("kill -9 of the sidecar in the middle of a word loses nothing, even with no journal", async () => {
    const scratch = makeScratch();
    writeFileSync(journalFolder(scratch), "a file where the folder belongs");
    const pi = await startHalfAnswered(line, { scratch });
    await pi.waitFor("Drafts can't be saved");
    await killSidecar(pi);
    answerRest(pi);
    expect(await pi.result()).toEqual(WHOLE);
    expect(pi.bells).toBe(1);
  });

  test("after three deaths the model is told the cause, reopen has it all, and quitting leaves nothing", async () => {
    const pi = await startHalfAnswered(line);
    await waitUntilSaved(pi.scratch, "half a na");
    for (let death = 0; death < 3; death++) await killSidecar(pi);
    expect(await pi.model.nextResultText()).toMatch(/did not decline.*died 3 times in a row.*SIGKILL/);
    await pi.waitForIdle();
    await pi.waitFor(/withdrawn\. This text was not sent:\s+half a na/);
    pi.send("/ask-user reopen");
    // The transcript has the text too, before the panel is back.
    await pi.waitForPanel("│ half a na");
    await killSidecar(pi);
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
    pi.send("/quit");
    await pi.exited;
    await waitUntilNothingIsLeft(pi.scratch);
  });

  test("Esc gets the user out of a frozen sidecar's panel", async () => {
    const pi = await startHalfAnswered(line);
    signal(await pi.sidecarPid(), "SIGSTOP");
    pi.press("esc", "esc", "esc");
    const { guidance, ...result } = await pi.result();
    expect(result).toEqual({ cancelled: true, answers: [WHOLE.answers[0]] });
  });

  test("so does pi's abort, and what was typed into the frozen panel can be reopened", async () => {
    const pi = await startHalfAnswered(line);
    signal(await pi.sidecarPid(), "SIGSTOP");
    pi.press("m", "pause");
    await pi.waitFor("half a nam");
    pi.press("ctrl+\\");
    await pi.waitForGone("half a nam");
    pi.press("esc");
    await pi.waitFor(() => pi.session().some(({ message }) => message?.details?.ending === "interrupted"));
    await pi.waitFor(() => !pi.title.startsWith("?"));
    pi.send("/ask-user reopen");
    await pi.waitForPanel("│ half a nam");
    pi.type("e\r\r");
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
  });
});
