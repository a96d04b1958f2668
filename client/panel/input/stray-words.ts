// Words that are typed at a list. Some of their letters are the list's keys, and their Enter would choose a row.
import { PAUSE_MS } from "./key-guard.ts";
import type { Command } from "./keys.ts";
import { isLetter, type Keystroke, textOf } from "./keystrokes.ts";

/** What a key does in a list. */
export type Effect = "nothing" | "move" | "choose" | "confirm" | "offer" | "other";

const EFFECTS: Partial<Record<Command["kind"], Effect>> = {
  move: "move",
  zoom: "move",
  help: "move",
  list: "move",
  select: "choose",
  confirm: "confirm",
  later: "offer",
};

export const effectOf = (command: Command | undefined): Effect =>
  command ? (EFFECTS[command.kind] ?? "other") : "nothing";

/** Text that meant nothing shows that the person is not working the list, if the next key carries on from it. */
export class StrayWords {
  #idle: { stroke: Keystroke; at: number; isOffer: boolean } | undefined;

  /** What the last key typed, if that meant nothing and there has been no pause since. */
  idleText(now: number): string {
    return (this.#idle && now - this.#idle.at < PAUSE_MS.keys && textOf(this.#idle.stroke)) || "";
  }

  /** Call it for each key in a list. Returns the keys so far, once they prove to be a word. */
  read(stroke: Keystroke, effect: Effect, now: number): Keystroke[] | undefined {
    const before = this.idleText(now) ? this.#idle : undefined;
    // The key that offers "later" is a letter like any other, unless what follows takes the offer up.
    const isTakenUp = before?.isOffer && (effect === "confirm" || effect === "offer");
    const carriesOn = effect === "choose" || effect === "confirm" || (isLetter(stroke) && effect !== "other");
    const word = before && carriesOn && !isTakenUp ? [before.stroke, stroke] : undefined;
    const isIdle = !word && (effect === "nothing" || effect === "offer") && textOf(stroke) !== undefined;
    this.#idle = isIdle ? { stroke, at: now, isOffer: effect === "offer" } : undefined;
    return word;
  }
}

const firstWord = (text: string): string | undefined => /\p{L}+/u.exec(text.toLowerCase())?.[0];

/** Whether the key that opened an editor and its text spell an answer: `no` is not a note that reads "o". */
export function spellsAnswer(opener: string, text: string, labels: string[]): boolean {
  const word = firstWord(opener + text);
  return word !== opener && ["no", "nope", ...labels.map(firstWord)].includes(word);
}
