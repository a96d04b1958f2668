// A password box drops line breaks, but a key file needs them. The box shows a secret without them, and this file keeps
// them.

export const withoutBreaks = (secret: string): string => secret.replaceAll("\n", "");

/** The index in `secret` of the box's character at `offset`. */
const indexOf = (secret: string, offset: number): number =>
  [...secret.matchAll(/[^\n]/g)][offset]?.index ?? secret.length;

/** The secret with a range of its box replaced. */
export function spliced(secret: string, start: number, end: number, text: string): string {
  const isAll = start === 0 && end === withoutBreaks(secret).length;
  return isAll ? text : secret.slice(0, indexOf(secret, start)) + text + secret.slice(indexOf(secret, end));
}

/** The secret after a key. The caret stands behind what changed, and `start` is where the selection began before it. */
export function typedOn(secret: string, { value, selectionEnd }: HTMLInputElement, start: number): string {
  if (!secret.includes("\n")) return value;
  const caret = selectionEnd ?? value.length;
  const from = Math.min(start, caret);
  const next = spliced(secret, from, withoutBreaks(secret).length - (value.length - caret), value.slice(from, caret));
  // If an undo or a password manager has changed the box elsewhere, take the box's value as it is.
  return withoutBreaks(next) === value ? next : value;
}
