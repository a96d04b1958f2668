import threeQuestions from "./fixtures/three-questions.json" with { type: "json" };

export const THREE_QUESTIONS = threeQuestions;

export const CACHE = {
  questions: [
    { tab: "Cache", question: "Which cache?", options: ["Redis", { label: "Memcached", recommended: true }] },
  ],
};

export const NAME = { questions: [{ tab: "Name", question: "What is it called?" }] };

/** Its last words are THE-END, and its preview's last line is `line 300`. */
export const LONG = {
  questions: [
    {
      tab: "Long",
      question: `${"A very long question. ".repeat(140)}THE-END`,
      options: [{ label: "Yes", preview: Array.from({ length: 300 }, (_, at) => `line ${at + 1}`).join("\n") }, "No"],
    },
  ],
};

export const DROP = { question: "Drop the production table?", options: ["Yes, drop it", "No"], requiresHuman: true };

/** Enter alone can answer and submit it. */
export const THREE_CHOICES = {
  questions: [
    { tab: "One", question: "First?", options: ["A", "B"] },
    { tab: "Two", question: "Second?", options: ["A", "B"] },
    { tab: "Three", question: "Third?", options: ["A", "B"] },
  ],
};

export const BRIEFLY = { timeoutSeconds: 3 };
export const PAST_THE_TIME_OUT_MS = 4000;

export const TOKEN = { questions: [{ tab: "Token", question: "Which token?", secret: true }] };

export const RELEASE = {
  title: "Release plan",
  description: "Two **short** questions.",
  questions: [
    { tab: "Ship", question: "Ship **this** `flag`?", options: ["Yes", "Something else"] },
    { tab: "Name", question: "What is it called?", placeholder: "Atlas" },
  ],
};
export const RELEASE_ANSWERS = [
  { tab: "Ship", answer: "Something else", notes: { "Something else": "next week" } },
  { tab: "Name", custom: "Finder" },
];
