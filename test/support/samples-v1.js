// Every release must open these samples. They came from real runs: add new ones beside them, and change none.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { copyJournal } from "./journal.js";
import { makeScratch, ROOT } from "./scratch.js";

export const sample = (...path) => join(ROOT, "test/fixtures/v1", ...path);

export const STACK = {
  cancelled: false,
  answers: [
    { tab: "db", id: "db", answer: "SQLite", value: "sqlite", notes: { SQLite: "for now" } },
    { tab: "extras", answers: ["Dark mode"], custom: "PDF export", customNote: "later" },
    { tab: "more", skipped: true },
  ],
  message: "keep it small",
};
export const AMENDED = { ...STACK, message: "keep it small, please" };

/** The session and the journal that the "new" or the "old" line of pi left. */
export function storedBy(lineName) {
  const lines = readFileSync(sample(`${lineName}-pi`, "session.jsonl"), "utf8").split(/(?<=\n)/);
  const entries = lines.map((entry) => JSON.parse(entry));
  const indexOf = (type) => entries.findIndex(({ customType }) => customType === type);
  function withJournal() {
    const scratch = makeScratch();
    copyJournal(sample(`${lineName}-pi`, "journal"), scratch);
    return scratch;
  }
  return { lines, entries, indexOf, withJournal };
}
