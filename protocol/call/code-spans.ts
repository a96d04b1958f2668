/** Inline code, or a fenced block. Longer runs of backticks are left out, since trying each would take quadratic time. */
export const CODE_SPAN = /(?<!`)(`{1,4})(?!`).*?(?<!`)\1(?!`)/gs;

/** Replaces text that a search must not look into. The mask has the same length, so that positions stay valid. */
export const masked = (text: string): string => '"'.repeat(text.length);
