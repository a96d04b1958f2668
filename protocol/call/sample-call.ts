const PREVIEWS = [
  "```\nconst total = add(1, 2); // A line of code that is long enough to go on in the next line of its pane\n```",
  "```diff\n@@ -1 +1 @@\n-before\n+after\n```",
  "## A plan\n\nIt takes **an hour** — see `notes`.\n\n- a step\n\n| Step | Time |\n| --- | --- |\n| One | 2–3 min |",
];

const question = (tab: string): object => ({
  question: `Which \`${tab}\`?`,
  tab,
  reason: "A reason",
  options: PREVIEWS.map((preview, at) => ({
    label: `Option ${at}`,
    description: "What it costs, in a sentence that is long enough to be wrapped beside a preview",
    recommended: at === 0,
    preview,
  })),
});

/** A call with the usual kinds of text. Nobody sees it: it has the code compiled before the first real call. */
export const SAMPLE_CALL = { questions: [question("First"), question("Second")] };
