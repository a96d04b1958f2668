import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/scratch.js";

export const LONG_INTERVIEW = JSON.parse(readFileSync(join(ROOT, "test/fixtures/interview.json"), "utf8"));

export const LAST_MESSAGE = `I have read the schema and the code that writes orders.

- \`orders\` has 412M rows and **no tenant column**
- \`billing-worker\` writes with raw SQL
- the replica already lags at night
- the nightly export reads from that replica

None of the four ways to migrate is free, so I need a few decisions before I write the plan.`;

export const ROLL_BACK = {
  question: "Production is down: roll back to 4.18.2?",
  context: "Checkout has failed for 31% of requests since the deploy at 14:02.",
  options: [
    { label: "Roll back", description: "Takes about two minutes", recommended: true },
    { label: "Fix forward", description: "I have a likely cause, and need ten minutes" },
  ],
  reason: "No migration has run, so it is safe.",
};

export const SIZE = { tab: "Size", question: "Which size?", options: ["Small", "Large"] };
export const NAME = { tab: "Name", question: "What should it be called?" };
export const TOKEN = { tab: "Token", question: "What is the staging API token?", secret: true };
