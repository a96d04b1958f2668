// What an asker can do without. `ask` takes these names in `omit`, and no screen then offers them.

export const OMISSIONS = ["chat", "custom", "note", "message", "explain", "attach", "partial"] as const;
export type Omission = (typeof OMISSIONS)[number];

/** Whether a question or a view offers this part, which it does unless the asker omitted it. */
export const offers = (subject: { omit?: string[] } | undefined, part: Omission): boolean =>
  !subject?.omit?.includes(part);
