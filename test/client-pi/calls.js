export const LAYOUT = {
  tab: "Layout",
  question: "Where should the filters go?",
  context: "They are used on every visit.",
  options: [
    {
      label: "Sidebar",
      description: "Always in view",
      preview: "┌────┬─────────┐\n│    │ results │\n└────┴─────────┘",
      recommended: true,
    },
    { label: "Top bar", description: "More room", preview: "| Good | Bad |\n|---|---|\n| **wide** | hidden |" },
  ],
  reason: "the list is long",
};
export const EXTRAS = {
  tab: "Extras",
  question: "Which extras?",
  multiSelect: true,
  options: [{ label: "Dark mode" }, { label: "Saved searches" }, { label: "CSV export" }],
};
export const DATABASE = {
  tab: "Database",
  question: "Which database?",
  options: [{ label: "SQLite" }, { label: "Postgres", recommended: true }],
  reason: "it has full-text search",
};
export const NAME = { tab: "Name", question: "What is it called?" };
export const DROP = { tab: "Drop", question: "Drop the table?", options: [{ label: "Yes" }, { label: "No" }] };

export const call = (...questions) => ({ questions });
export const INTERVIEW = call(LAYOUT, EXTRAS, DATABASE, NAME);
