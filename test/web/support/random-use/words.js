// Every word of a round is typed once, so its fate can be followed: it is sent, listed as unsent, or deleted.

const SYLLABLES = [..."bdfgklmprvz"].flatMap((consonant) => [..."aiou"].map((vowel) => consonant + vowel));

/** The first of each pair holds the second. No word starts another, or half a typed word could pass for a whole one. */
const NESTED = [
  ["15", "5"],
  ["unsafe", "safe"],
  ["280", "80"],
];

export class Words {
  #made = new Set();
  #nested = [...NESTED];
  #typed = new Set();
  #deleted = new Set();
  #knownToSidecar = new Set();
  #mayRepeat = new Set();
  #cancelled = new Set();

  fresh(dice) {
    const word = `${dice.pick(SYLLABLES)}${dice.pick(SYLLABLES)}x`;
    if (this.#made.has(word)) return this.fresh(dice);
    this.#made.add(word);
    return word;
  }

  /** Two words in either order. While such pairs last, one of the words holds the other. */
  pair(dice) {
    const pair = this.#nested.shift() ?? [this.fresh(dice), this.fresh(dice)];
    for (const word of pair) this.#made.add(word);
    return dice.chance(0.5) ? pair : pair.toReversed();
  }

  /** This round's words in a text, in their order. */
  in(text) {
    return text.split(/[^a-z0-9]+/).filter((word) => this.#made.has(word));
  }

  /** The person changed a box from one text to the other. */
  edited(before, after, { reachedSidecar = false } = {}) {
    const kept = this.in(after);
    for (const word of this.in(before)) if (!kept.includes(word)) this.#deleted.add(word);
    for (const word of kept) {
      this.#typed.add(word);
      if (reachedSidecar) this.#knownToSidecar.add(word);
    }
  }

  haveArrived(text) {
    return this.in(text).every((word) => this.#typed.has(word));
  }

  /** The person typed this in a dialog and cancelled, so it may go, and must not be sent. */
  cancel(text) {
    for (const word of this.in(text)) for (const words of [this.#cancelled, this.#deleted]) words.add(word);
  }

  cancelledIn(text) {
    return this.in(text).filter((word) => this.#cancelled.has(word));
  }

  /** Two versions of a text share words, and the person may keep both versions. */
  allowRepeatsIn(text) {
    for (const word of this.repeatedIn(text)) this.#mayRepeat.add(word);
  }

  repeatedIn(text) {
    return this.in(text).filter((word, at, all) => all.indexOf(word) < at && !this.#mayRepeat.has(word));
  }

  withoutRepeats(text) {
    const words = this.in(text);
    return new Set(words).size < words.length ? [...new Set(words)].join(" ") : text;
  }

  /** The words that nobody deleted and that none of these texts has. */
  missingFrom(texts, { onlyKnownToSidecar = false } = {}) {
    const found = this.in(texts.join("\n"));
    const owed = onlyKnownToSidecar ? this.#knownToSidecar : this.#typed;
    return [...owed].filter((word) => !this.#deleted.has(word) && !found.includes(word));
  }
}
