// The tour of every host: pi, the command and both editors. It needs no model, and its words fit dialogs too.
import { paragraphs } from "../protocol/clean-text.ts";
import type { AskResult } from "../protocol/schemas/details.ts";
import type { OnPending } from "./sidecar/asker.ts";

interface DemoHost {
  ask(call: object, onPending: OnPending): Promise<AskResult>;
  /** For a host that takes late answers: how the person opens a pending question. */
  howToOpen?: string;
  show(text: string): void;
  /** What `show` printed stays in view. */
  keepsReports?: boolean;
  isAuto?(): boolean;
  wording?: DemoWording;
}

/** What depends on the screen. */
export interface DemoWording {
  timeoutSeconds: number;
  howToTimeOut: string;
  howToChat: string;
  howToDecline: string;
  /** Whether to ask for a secret too. Not every dialog can mask one. */
  asksSecret?: boolean;
}

const FOR_KEYS: DemoWording = {
  timeoutSeconds: 6,
  howToTimeOut: "Press nothing for six seconds.",
  howToChat: 'pick "Chat about this"',
  howToDecline: "Press Esc to decline (in a Neovim picker, pick the last row).",
};

const SIDEBAR = `┌─────────┬──────────────────┐
│ Filters │ Results          │
└─────────┴──────────────────┘`;

const TOP_BAR = `┌─ Filters ──────────────────┐
│ Results                    │
└────────────────────────────┘`;

const SQLITE = `| Good at | Weak at |
|---|---|
| **No** server to run | One writer at a time |`;

const POSTGRES = `\`\`\`sql
CREATE INDEX ON issues
  USING gin (to_tsvector('english', title));
\`\`\``;

const EVERY_KIND = [
  {
    tab: "Layout",
    question: "Where should the filters go?",
    context: "They are used on every visit.",
    options: [
      { label: "Sidebar", description: "Always in view", preview: SIDEBAR, recommended: true },
      { label: "Top bar", description: "More room for results", preview: TOP_BAR },
    ],
    reason: "the list of filters is long",
  },
  {
    tab: "Extras",
    question: "Which extras belong in the first release?",
    multiSelect: true,
    options: [
      { label: "Dark mode", description: "Follows the system setting" },
      { label: "Saved searches", description: "Needs user accounts" },
      { label: "CSV export", description: "Up to 10,000 rows" },
    ],
  },
  {
    tab: "Database",
    question: "Which database should hold the issues?",
    allowSkip: false,
    options: [
      { label: "SQLite", description: "One file", preview: SQLITE },
      { label: "Postgres", description: "Full-text search built in", preview: POSTGRES },
    ],
  },
  { tab: "Name", question: "What should the project be called?" },
];

const SECRET = {
  tab: "Token",
  question: "Which token should the deploy script use?",
  context: "Make one up. A secret is masked as you type, and is never saved.",
  secret: true,
};

const stopsFor = ({ timeoutSeconds, howToTimeOut, howToChat, howToDecline, asksSecret }: DemoWording) => [
  { title: "Every kind of question", call: { questions: asksSecret ? [...EVERY_KIND, SECRET] : EVERY_KIND } },
  {
    title: "A time-out",
    call: {
      timeoutSeconds,
      questions: [
        {
          tab: "Time-out",
          question: "Run the tests before each commit?",
          context: `${howToTimeOut} The model is told that the answer is not yours.`,
          options: [{ label: "Yes", recommended: true }, { label: "No" }],
          reason: "they take two seconds",
        },
      ],
    },
  },
  {
    title: "A chat redirect",
    call: {
      questions: [
        {
          tab: "Redirect",
          question: "Rewrite the search, or patch it?",
          context: `When no option fits, ${howToChat} to talk it over instead.`,
          options: [{ label: "Rewrite it" }, { label: "Patch it" }],
        },
      ],
    },
  },
  {
    title: "A decline",
    call: {
      questions: [
        {
          tab: "Decline",
          question: "Delete the old branches?",
          context: `${howToDecline} The model is told that this is not consent.`,
          options: [{ label: "Delete them" }, { label: "Keep them" }],
        },
      ],
    },
  },
];

const LATER_STOP = {
  title: "A question for later",
  call: {
    wait: false,
    questions: [
      {
        tab: "Later",
        question: "Which licence should the project have?",
        context: "The agent has other work, so it did not wait. Your answer reaches it as a message.",
        options: [{ label: "MIT" }, { label: "Apache-2.0" }],
      },
    ],
  },
};

export async function runDemo({
  ask,
  show,
  keepsReports,
  isAuto,
  howToOpen,
  wording = FOR_KEYS,
}: DemoHost): Promise<void> {
  const stops = [...stopsFor(wording), ...(howToOpen ? [LATER_STOP] : [])];
  let last = "";
  for (const [index, { title, call }] of stops.entries()) {
    const report = (text: string): string =>
      `Demo ${index + 1}/${stops.length}: ${title}. The model would get:\n${text}`;
    // A host may show only its newest notice, and this report can follow the last at once. The last is then repeated.
    const onPending: OnPending = ({ text }) => show(paragraphs(!keepsReports && last, `${report(text)}\n${howToOpen}`));
    // The tour is for a person, so auto mode must not take it. But with `requiresHuman` a time-out picks nothing.
    const showsTimeOut = "timeoutSeconds" in call && !isAuto?.();
    const { text, details } = await ask({ ...call, requiresHuman: showsTimeOut ? undefined : true }, onPending);
    if (details.ending === "interrupted") return;
    last = report(text);
    show(last);
    // Whoever declines wants out, not a question that takes the screen.
    if (details.ending === "declined" && stops[index + 1] !== LATER_STOP) return;
  }
}
