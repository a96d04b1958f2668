// What an asker can do without. `ask` takes these names in `omit`, and no screen then offers them.

export const OMISSIONS = ["chat", "custom", "note", "message", "explain", "attach", "partial"] as const;
export type Omission = (typeof OMISSIONS)[number];

/** Of a question, or of a view. */
export const offers = (subject: { omit?: string[] } | undefined, part: Omission): boolean =>
  !subject?.omit?.includes(part);
