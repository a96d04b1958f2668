const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** esbuild leaves regular expressions unescaped, and one wide character makes V8 keep the whole source at twice its size. */
export const asAscii = (source) => source.replace(/[\u0080-\uffff]/g, escaped);
