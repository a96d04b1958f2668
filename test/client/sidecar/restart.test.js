import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { INTERVIEW, pick, text } from "../../support/calls.js";
import { journalFiles, journalFolder, waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { makeScratch } from "../../support/scratch.js";
import { edit, send, startSupervised } from "../../support/supervised.js";
import { Arrivals, until } from "../../support/until.js";

const BETA = { kind: "focus", row: 1 };

function scratchWithNoJournal() {
  const scratch = makeScratch();
  writeFileSync(journalFolder(scratch), "a file where the folder belongs");
  return scratch;
}

describe("a sidecar that dies", () => {
  test.each(["SIGKILL", "SIGTERM"])("by %s is replaced, and the same view carries on", async (name) => {
    const host = await startSupervised();
    const asked = host.ask(INTERVIEW);
    const shown = await host.nextView();
    await send(shown, BETA, "confirm");
    await edit(shown, "draft", "half a na");
    await host.signal(name);
    await send(shown, "leave", "select");
    expect(shown.view.editor.text).toBe("half a na");
    await edit(shown, "save", "half a name");
    await send(shown, "confirm");
    expect((await asked).answers).toEqual([
      { tab: "layout", answer: "Top bar" },
      { tab: "name", custom: "half a name" },
    ]);
    expect(host.views).toHaveLength(1);
    expect(host.attention).toEqual([true, false]);
    await host.sidecar.stop();
    await waitUntilNothingIsLeft(host.scratch);
  });

  test("applies no key twice: a check that was saved is not toggled back", async () => {
    const host = await startSupervised();
    const asked = host.ask({ questions: [{ ...pick().questions[0], multiSelect: true }] });
    const shown = await host.nextView();
    await send(shown, "select");
    await waitUntilSaved(host.scratch, '"selected":[0]');
    await send(shown, BETA, "select");
    await host.signal();
    await send(shown, "confirm");
    expect((await asked).answers).toEqual([{ tab: "pick", answers: ["Alpha", "Beta"] }]);
  });

  test("with no journal at all is given every key again, and the cursor ends where the filter left it", async () => {
    const host = await startSupervised({ scratch: scratchWithNoJournal() });
    const asked = host.ask(pick());
    const shown = await host.nextView();
    await send(shown, "filter");
    for (const typed of ["gam", ""]) await edit(shown, "draft", typed);
    await send(shown, "leave");
    expect(shown.view.cursor).toBe(2);
    await host.signal();
    await send(shown, "confirm");
    expect((await asked).answers).toEqual([{ tab: "pick", answer: "Gamma" }]);
  });

  test("with the state of a reopened questionnaire shows it afresh, and replays no key on it", async () => {
    const host = await startSupervised();
    const first = host.ask(pick(), { key: "k" });
    await send(await host.nextView(), BETA, "decline");
    await first;
    const again = host.ask(pick(), { key: "k", reopen: true });
    const reopened = await host.nextView();
    await host.signal("SIGSTOP");
    const enterOnBeta = send(reopened, "confirm");
    rmSync(journalFolder(host.scratch), { recursive: true });
    await host.signal();
    await enterOnBeta;
    expect(reopened.closed.aborted).toBe(true);
    await send(await host.nextView(), { kind: "focus", row: 2 }, "confirm");
    expect((await again).answers).toEqual([{ tab: "pick", answer: "Gamma" }]);
  });

  test("just after a dialog's reply has kept that reply", async () => {
    const dialogs = new Arrivals("a dialog");
    const queued = (params) => new Promise((reply) => dialogs.add({ ...params, reply }));
    const handlers = { "dialog/input": queued, "dialog/select": queued };
    const host = await startSupervised({ presents: "dialogs", handlers });
    const asked = host.ask({ questions: [text().questions[0], pick().questions[0]] });
    (await dialogs.next()).reply({ text: "typed once" });
    await dialogs.next();
    await host.signal();
    const repeated = await dialogs.next();
    expect(repeated.title).toContain("Which one?");
    repeated.reply({ indices: [1] });
    (await dialogs.next()).reply({ indices: [0] });
    expect((await asked).answers.map(({ custom, answer }) => custom ?? answer)).toEqual(["typed once", "Beta"]);
  });

  test("three times in a row fails the call with the cause, and the next call finds the draft", async () => {
    const host = await startSupervised();
    const asked = host.ask(text(), { key: "k" });
    const shown = await host.nextView();
    await edit(shown, "draft", "kept");
    await waitUntilSaved(host.scratch, "kept");
    for (let death = 0; death < 3; death++) await host.signal();
    await expect(asked).rejects.toThrow(/did not decline.*died 3 times in a row.*SIGKILL/);
    expect(shown.closed.aborted).toBe(true);
    expect(host.attention).toEqual([true, false]);
    await waitUntilNothingIsLeft(host.scratch);
    host.ask(text(), { key: "k" });
    expect((await host.nextView()).view.editor.text).toBe("kept");
  });

  test("now and then, between keys that get through, never fails the call", async () => {
    const host = await startSupervised();
    const asked = host.ask(pick());
    const shown = await host.nextView();
    for (let death = 0; death < 4; death++) {
      await host.signal();
      await send(shown, "touch", "touch");
    }
    await send(shown, "confirm");
    expect((await asked).answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
  });

  test("keeps auto mode for a child that asks its successor", async () => {
    const host = await startSupervised();
    host.sidecar.configure({ auto: true });
    await host.signal();
    const call = { question: "Which?", reason: "It is small", options: ["A", { label: "B", recommended: true }] };
    expect((await host.askAsChild("scout", call)).answers).toMatchObject([{ answer: "B", auto: true }]);
  });

  test("under several children leaves the one on screen there, and the others in their order", async () => {
    const host = await startSupervised();
    const names = ["one", "two", "three", "four", "five"];
    const asked = [];
    for (const name of names) {
      asked.push(host.askAsChild(name, text(`Asked by ${name}`)));
      await waitUntilSaved(host.scratch, `Asked by ${name}`);
    }
    const first = await host.nextView();
    await edit(first, "draft", "for o");
    await host.signal();
    await send(first, "leave", "select");
    await until(() => first.view.waiting === 4);
    expect(first.view.editor.text).toBe("for o");
    for (const name of names) {
      const shown = name === "one" ? first : await host.nextView();
      expect(shown.view.asker).toBe(name);
      await edit(shown, "save", `for ${name}`);
    }
    const results = await Promise.all(asked);
    expect(results.map(({ answers }) => answers[0].custom)).toEqual(names.map((name) => `for ${name}`));
    expect(journalFiles(host.scratch)).toHaveLength(5);
  });
});
