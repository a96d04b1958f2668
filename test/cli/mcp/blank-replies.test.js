// A form that comes back with no answers: declined, dismissed, or never shown to anyone.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { missedOn } from "../../support/missed.js";
import { waitUntilGone } from "../../support/processes.js";
import { makeScratch } from "../../support/scratch.js";
import { serveHere } from "../../support/sidecar.js";
import { ATTENDED_MS } from "../../support/waits.js";
import { EXTRAS, LAYOUT, NAME } from "./calls.js";
import { NEW, OLD, shareMcp, startInbox, startMcp } from "./client.js";

const BLANK_REPLIES = [
  { action: "decline" },
  { action: "cancel" },
  { action: "accept" },
  { action: "accept", content: { q1_text: " ", q2: [], chat: false } },
];

function journalEndings({ stateDir }) {
  const folder = join(stateDir, "journal");
  const files = readdirSync(folder).filter((name) => name.endsWith(".json"));
  return files.map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).ending ?? "none");
}

describe.each([OLD, NEW])("a client of MCP $era", (sdk) => {
  const mcp = shareMcp(sdk);

  test("tells a decline from a dismissal and from an empty accept", async () => {
    const { forms, ask } = mcp;
    const results = [];
    for (const action of ["decline", "cancel", "accept"]) {
      const asked = ask({ questions: [LAYOUT] });
      const form = await forms.next();
      await sleep(ATTENDED_MS);
      form.reply({ action });
      results.push(await asked);
    }
    expect(results).toEqual([
      {
        cancelled: true,
        answers: [],
        guidance: expect.stringMatching(/^The client declined.*not consent.*plain text/),
      },
      { cancelled: true, interrupted: true, answers: [], guidance: expect.stringContaining("not declined") },
      { cancelled: false, answers: [{ tab: "layout", skipped: true }] },
    ]);
    expect(results[0].guidance).not.toMatch(/user declined|ask again/);
  });

  test("that replies with nothing at once has shown the form to nobody", async () => {
    const { forms, ask, scratch } = await startMcp(sdk);
    for (const reply of BLANK_REPLIES) {
      const asked = ask({ questions: [LAYOUT, EXTRAS] });
      (await forms.next()).reply(reply);
      expect(await asked).toEqual({ error: expect.stringMatching(/nobody to ask.*never saw the questions/) });
    }
    expect(forms.all).toHaveLength(BLANK_REPLIES.length);
    expect(new Set(journalEndings(scratch))).toEqual(new Set(["none"]));
    expect(await missedOn(await serveHere({ scratch }))).toMatchObject([{ cause: "nobody" }]);
  });

  test("that replies with nothing at once is answered from the inbox", async () => {
    const scratch = makeScratch();
    const inbox = await startInbox(scratch);
    const { forms, ask, client, pid } = await startMcp(sdk, { scratch });
    for (const reply of BLANK_REPLIES) {
      const asked = ask({ questions: [LAYOUT] });
      (await forms.next()).reply(reply);
      expect(await Promise.race([asked, inbox.waitForView()])).toHaveProperty("asker", expect.stringMatching(/^other/));
      await inbox.send({ kind: "focus", row: 1 }, "confirm");
      expect((await asked).answers).toEqual([{ tab: "layout", answer: "Top bar" }]);
    }
    await client.close();
    await waitUntilGone(pid);
    expect(await missedOn(inbox)).toEqual([]);
  });

  test("that closes a second form at once keeps the first one's answers, and has not declined", async () => {
    const { forms, ask } = mcp;
    for (const action of ["decline", "cancel", "accept"]) {
      const asked = ask({ questions: [LAYOUT, { ...NAME, allowSkip: false }] });
      (await forms.next()).accept({ q1: "1. Sidebar ★" });
      (await forms.next()).reply({ action });
      expect(await asked).toMatchObject({ interrupted: true, answers: [{ tab: "layout", answer: "Sidebar" }] });
    }
  });
});
