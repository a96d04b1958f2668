import demo from "../../../editors/nvim/ask-sidecar-demo.json" with { type: "json" };

export const THREE_QUESTIONS = demo;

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
