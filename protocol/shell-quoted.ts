/** The text as one word for a POSIX shell, which expands nothing in it. */
export const shellQuoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
