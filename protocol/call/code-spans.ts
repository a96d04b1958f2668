/** Inline code, or a fenced block. Longer runs of backticks are left out, since trying each would take quadratic time. */
export const CODE_SPAN = /(?<!`)(`{1,4})(?!`).*?(?<!`)\1(?!`)/gs;

/** Stands in for text that a search must not look into. It is as long, so that positions hold. */
export const masked = (text: string): string => '"'.repeat(text.length);
