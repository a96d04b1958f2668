// The interview in the engines that the other tests don't use. WebKit is Safari's.
import { describe, expect, test } from "vitest";
import { makeScratch } from "../support/scratch.js";
import { startWeb } from "../support/web.js";
import { DEVICES, startAgent } from "./support/browser.js";
import { LONG_INTERVIEW } from "./support/calls.js";
import { openDrivenPage } from "./support/driven-page.js";
import { ENGINES } from "./support/engines.js";

const RESULT = {
  cancelled: false,
  answers: [
    { tab: "Strategy", answer: "Maintenance window", notes: { "Maintenance window": "Tell support" } },
    { tab: "Backfill", answer: "Nights only" },
    { tab: "Safety checks", answers: ["Checksum sampling", "Shadow reads"], custom: "A canary" },
    { tab: "文字コード", answer: "現状維持（C.UTF-8）" },
    { tab: "Rollback", custom: "Restore it" },
    { tab: "References", custom: "See 0037\nand 0041" },
  ],
  message: "On Monday",
};

const named = (card, label) => `#page-${card} [aria-label="${label}"]`;
const CHECKED_OPTION = ":has(input:checked):not(:has(label input:not(:checked)))";
const MESSAGE = '[aria-label="Note to assistant"]';

describe.each(ENGINES)("in $name", (engine) => {
  test.each(DEVICES)("the interview is answered at the width of a $name, across a reload", async ({ viewport }) => {
    const scratch = makeScratch();
    const agent = await startAgent(scratch, LONG_INTERVIEW);
    const page = await openDrivenPage(engine, viewport, await startWeb(scratch));
    async function pick(card, label, becomes = ":checked") {
      await page.click(`#page-${card} label`, label);
      await page.sees(`#page-${card} label:has(input${becomes})`, label);
    }
    await page.sees("#page-0", "Maintenance window");
    expect(await page.run(() => innerWidth)).toBe(viewport.width);
    expect(await page.flawsOf("opened")).toEqual([]);

    await pick(0, "Dual-write");
    await pick(0, "Maintenance window");
    await page.click(`#page-0 ${CHECKED_OPTION} [aria-label="Add a note"]`);
    await page.type(named(0, "Note"), "Tell support");
    expect(await page.flawsOf("note")).toEqual([]);
    await pick(1, "Nights only");
    for (const label of ["Row-count parity", "Checksum sampling", "Shadow reads"]) await pick(2, label);
    await pick(2, "Row-count parity", ":not(:checked)");
    await page.click(named(2, "Type something."));
    await page.type(named(2, "Your answer"), "A canary");
    await pick(3, "現状維持");

    await page.reload();
    await page.sees("#page-3 label:has(:checked)", "現状維持");
    await page.holds(named(0, "Note"), "Tell support");
    await page.holds(named(2, "Your answer"), "A canary");
    expect(await page.flawsOf("reloaded")).toEqual([]);

    await page.click(named(4, "Type something."));
    await page.type(named(4, "Your answer"), "Restore it");
    await page.click(named(5, "Your answer"));
    await page.type(named(5, "Your answer"), "See 0037\nand 0041");
    await page.click(MESSAGE);
    await page.type(MESSAGE, "On Monday");
    expect(await page.flawsOf("answered")).toEqual([]);
    await page.click("button", "Submit");

    await page.sees("h2", "Sent");
    expect((await agent.asked).result).toEqual(RESULT);
    const said = RESULT.answers.flatMap(({ answer, answers, custom, notes = {} }) =>
      [answer, answers, custom?.split("\n"), Object.values(notes)].flatMap((texts) => texts ?? []),
    );
    for (const text of [...said, RESULT.message]) await page.sees(".result", text);
    expect(await page.flawsOf("sent")).toEqual([]);
  });
});
