// Shares the panel's lines among its parts, most needed first.

/** From top to bottom. */
export const PARTS = [
  "rule",
  "header",
  "headerGap",
  "question",
  "questionGap",
  "list",
  "detailGap",
  "detail",
  "saved",
  "field",
  "hintsGap",
  "notice",
  "hints",
  "bottomRule",
] as const;
export type Part = (typeof PARTS)[number];
export type Heights = Record<Part, number>;

export const panelHeight = (terminalRows: number): number => Math.max(5, Math.round(terminalRows * 0.6));

/** Each step lets parts grow to so many lines, if they need them and any are left. */
const STEPS: Partial<Heights>[] = [
  { list: 1, field: 1, question: 1, notice: 1, hints: 1, header: 1, detail: 1 },
  { notice: 3, list: 2, question: 2, field: 3 },
  { list: 4, detail: 2, saved: 1, rule: 1 },
  { list: 6, question: 3, detail: 3, saved: 2 },
  { detail: 5, questionGap: 1, question: 4, saved: 3 },
  { list: 8, detail: 6, hintsGap: 1, bottomRule: 1, field: Infinity },
  { question: 6, detailGap: 1, headerGap: 1, list: 12, detail: 10, hints: 2 },
];
const GROWING: Part[] = ["list", "detail", "question"];

/** `least` is given before anything else. */
export function shareHeight(total: number, needs: Heights, least: Partial<Heights>): Heights {
  const heights = Object.fromEntries(PARTS.map((part) => [part, 0])) as Heights;
  let left = total;
  const grow = (part: Part, to: number): number => {
    const more = Math.max(0, Math.min(left, Math.min(to, needs[part]) - heights[part]));
    heights[part] += more;
    left -= more;
    return more;
  };
  for (const step of [least, ...STEPS]) for (const part in step) grow(part as Part, step[part as Part] ?? 0);
  while (GROWING.map((part) => grow(part, heights[part] + 1)).some(Boolean));
  return heights;
}
