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

export const CITIES = {
  tab: "City",
  question: "Which city?",
  options: Array.from({ length: 40 }, (_, index) => ({ label: index === 36 ? "Zürich" : `Town ${index + 1}` })),
};

export const PORT = { tab: "Port", question: "Which port?", options: ["80", "443", "3000", "8080"] };
export const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}`);

export const numbered = (count, word) => Array.from({ length: count }, (_, index) => `${word}${index + 1}.`);
