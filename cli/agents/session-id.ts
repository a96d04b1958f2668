/** An agent's id of a session, if it is plain enough for a command that a person will copy. */
export const sessionIdIn = (value: unknown): string | undefined =>
  typeof value === "string" && /^\w[\w-]{0,63}$/.test(value) ? value : undefined;
