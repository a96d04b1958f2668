/** The object as JSON would carry it, so that neither a comparison nor a diff sees an undefined field. */
export function defined<const Fields extends object>(fields: Fields): { -readonly [Key in keyof Fields]: Fields[Key] } {
  const kept = { ...fields };
  for (const key in kept) if (kept[key] === undefined) delete kept[key];
  return kept;
}
