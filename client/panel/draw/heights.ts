// Shares the panel's lines among its parts, most needed first.

/** From top to bottom. */
export const PARTS = [
  "rule",
  "header",
  "headerGap",
  "background",
  "intro",
  "question",
  "context",
  "lastTime",
  "questionGap",
  "list",
  "detailGap",
  "detail",
  "images",
  "saved",
  "field",
  "hintsGap",
  "notice",
  "hints",
  "bottomRule",
] as const;
export type Part = (typeof PARTS)[number];
export type Heights = Record<Part, number>;

/** pi's footer and spinner, the pending call, and the last lines of what the model said. */
const LEFT_TO_THE_HOST = 8;

/** The most that the panel takes under a transcript. */
export const heightUnderTranscript = (terminalRows: number): number =>
  Math.max(
    5,
    Math.round(terminalRows * 0.6),
    Math.min(terminalRows - LEFT_TO_THE_HOST, Math.round(terminalRows * 0.75)),
  );

/** A step lets parts grow to so many lines, if they need them and any are left. */
type Step = Partial<Heights>;

const stepsFor = (reason: number, widened: Step): Step[] => [
  { list: 1, field: 1, question: 1, notice: 1, hints: 1, header: 1, detail: 1, context: 1, images: 1, intro: 1 },
  { notice: 3, list: 2, question: 2, field: 3, background: 1 },
  { list: 4, detail: 2, saved: 1, question: 3 },
  widened,
  { detail: reason, list: 6, background: 2 },
  { detail: 4, rule: 1, saved: 2, images: 2, question: 4 },
  { context: 2, detail: 5, saved: 3, field: Infinity, list: 8 },
  { question: 6, context: 5, lastTime: 1, detail: 8, intro: 3, background: 5, list: 12, images: 4 },
  // From here on there is enough to read, and a line between the question and the list helps more than another of text.
  { lastTime: 1, detail: 12, list: 16, questionGap: 1 },
];
/** "Last time" takes no line from the question, nor from a list that has fewer lines than this in view. */
const MANY_ROWS = 24;
const GROWING: Part[] = ["lastTime", "list", "detail", "question", "context", "intro", "background"];
const SPARE: Step = { bottomRule: 1, detailGap: 1, hintsGap: 1, headerGap: 1, hints: 2 };

interface Priorities {
  /** The lines that the list is given before anything else. */
  least: number;
  /** The lines in which the list shows every row. */
  rows: number;
  /** The lines of the detail that say why an option is recommended. */
  reason: number;
  widened: Part | undefined;
}

export function shareHeight(total: number, needs: Heights, { least, rows, reason, widened }: Priorities): Heights {
  const heights = Object.fromEntries(PARTS.map((part) => [part, 0])) as Heights;
  let left = total;
  const grow = (part: Part, to: number): number => {
    if (part === "lastTime" && (heights.question < needs.question || heights.list < Math.min(rows, MANY_ROWS)))
      return 0;
    const more = Math.max(0, Math.min(left, Math.min(to, needs[part]) - heights[part]));
    heights[part] += more;
    left -= more;
    return more;
  };
  const take = (step: Step): void => {
    for (const part in step) grow(part as Part, step[part as Part] ?? 0);
  };
  for (const step of [{ list: least }, ...stepsFor(reason, widened ? { [widened]: Infinity } : {})]) take(step);
  while (GROWING.map((part) => grow(part, heights[part] + 1)).some(Boolean));
  take(SPARE);
  return heights;
}
