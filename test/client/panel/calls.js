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
    { label: "Top bar", description: "More room for results" },
  ],
  reason: "the list is long",
};

export const EXTRAS = {
  tab: "Extras",
  question: "Which extras belong in the first release?",
  multiSelect: true,
  options: [
    { label: "Dark mode", description: "Follows the system setting" },
    { label: "Saved searches", description: "Needs user accounts, which means sessions, password resets and e-mail" },
    { label: "CSV export", description: "Up to 10,000 rows" },
    { label: "Planning", description: "Think first", action: { type: "mode-switch", mode: "plan" } },
  ],
};

export const DATABASE = {
  tab: "Database",
  question: "Which database?",
  allowSkip: false,
  options: [{ label: "SQLite" }, { label: "Postgres" }],
};

export const NAME = { tab: "Name", question: "What should it be called?" };

export const INTERVIEW = { questions: [LAYOUT, EXTRAS, DATABASE, NAME] };

export const numbered = (count, text) => Array.from({ length: count }, (_, index) => text(index + 1));

export const LONG_LIST = { tab: "Port", question: "Which port?", options: numbered(100, (n) => `Port ${8000 + n}`) };
