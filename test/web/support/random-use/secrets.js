// What the person meant a secret to be. The document can't tell alone: a reload empties the box and keeps the secret.

const MARK = "hush";

/** A password box can't hold a line break. */
const onOneLine = (text) => text.replaceAll(/[\r\n]/g, "");

export const holdsSecret = (text) => text.includes(MARK);

export class Secrets {
  #lines = 0;
  #versions = [];
  #writers = new Set();
  #emptiedBy;

  fresh(lines) {
    return Array.from({ length: lines }, () => `${MARK}${++this.#lines}_`).join("\n");
  }

  /** Whether the box holds a whole secret that the person entered, so that adding to it has one meaning. */
  isWhole(text) {
    return this.#versions.includes(onOneLine(text));
  }

  /** The tab's box is now meant to hold this text, which may be empty. */
  meant(tab, text) {
    this.#versions.push(onOneLine(text));
    this.#writers.add(tab);
    this.#emptiedBy = text ? undefined : tab;
  }

  /** An edit of a secret waits only in memory, so a reload may have undone the emptying. */
  reloaded() {
    this.#emptiedBy = undefined;
  }

  /** Whether this secret, which may be none, is right for a Submit in a tab whose box held `shown`. */
  checkerFor(tab, shown) {
    const mustBeNone = this.#emptiedBy === tab && this.#writers.size === 1;
    return (sent = "") => (holdsSecret(shown) ? onOneLine(sent) === onOneLine(shown) : !(mustBeNone && sent));
  }

  /** The last keys may not have left a tab that was then cut off, so the start of a secret counts too. */
  wasMeant(sent) {
    return this.#versions.some((version) => version.startsWith(onOneLine(sent)));
  }
}
