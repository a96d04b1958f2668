/**
 * A terminal or an editor does not say whether a key is held, or where the person is looking, so timing has to tell.
 * These are the times, in milliseconds, for the panel, pi's dialogs and both editors. `initialize` gives them to hosts.
 */
export const KEY_TIMES = {
  /** Nobody reacts sooner to what a screen shows. */
  reaction: 250,
  /** The same for a question that takes the keys from something else that was in use. */
  interruption: 500,
  /** A character that follows a shortcut this soon shows that the shortcut began a phrase. */
  typing: 700,
  /** The same key again this soon is a double press, or the first repeat of a hold. */
  again: 750,
  /** A longer pause is not part of typing. */
  quiet: 1000,
  /** A longer pause is not part of a sentence, and the person no longer expects a question that was withdrawn. */
  sentence: 3000,
  /** Someone who went to fetch a secret may come back this much later. */
  secret: 30_000,
  /** A held key waits up to `holdDelay`, then repeats faster than `repeat`, which no hand does. */
  holdDelay: 1100,
  repeat: 110,
  /** Keys this close came in one burst. No finger and no key repeat is this quick. */
  burst: 10,
} as const;
