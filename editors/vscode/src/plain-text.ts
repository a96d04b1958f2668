/** VS Code draws `$(name)` as an icon and `[text](target)` as a link. A zero-width space breaks both, unseen. */
export const plain = (text: string): string => text.replace(/([$\]])\(/g, "$1\u200b(");

export const plainLine = (text: string): string => plain(text.trim().replace(/\n\s*/g, " · "));
