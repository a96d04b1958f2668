/** The object as JSON would carry it. A diff must not mistake an undefined field for one that the host holds. */
export function defined<const Fields extends object>(fields: Fields): { -readonly [Key in keyof Fields]: Fields[Key] } {
  const kept = { ...fields };
  for (const key in kept) if (kept[key] === undefined) delete kept[key];
  return kept;
}
