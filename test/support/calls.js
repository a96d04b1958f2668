export const pick = (question = "Which one?") => ({
  questions: [{ question, tab: "pick", options: [{ label: "Alpha" }, { label: "Beta" }, { label: "Gamma" }] }],
});

export const text = (question = "What is it called?") => ({ questions: [{ question, tab: "name" }] });

export const INTERVIEW = {
  questions: [
    { question: "Where do the filters go?", tab: "layout", options: [{ label: "Sidebar" }, { label: "Top bar" }] },
    { question: "What is it called?", tab: "name" },
  ],
};

export const database = (extra = {}) => ({
  questions: [
    {
      tab: "db",
      question: "Which database?",
      options: [{ label: "SQLite" }, { label: "Postgres", recommended: true }],
      reason: "it has many writers",
    },
  ],
  ...extra,
});

export const picked = (answer) => ({ cancelled: false, answers: [{ tab: "db", answer }] });
