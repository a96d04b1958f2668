import type { TUI } from "@mariozechner/pi-tui";
import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { ShownView } from "../../sidecar/shown-view.ts";
import type { Drawing } from "../draw/drawing.ts";
import { PAUSE_MS } from "./key-guard.ts";
import { type Keyboard, WORDS_IN_A_LIST } from "./keyboard.ts";
import { type Command, commandFor, liveActions, typingOpensEditor } from "./keys.ts";
import { isLetter, type Keystroke, textOf, typedBy } from "./keystrokes.ts";
import { type Effect, StrayWords, spellsAnswer } from "./stray-words.ts";
import { TextField } from "./text-field.ts";

const PASTE_TOO_LARGE = "Nothing was pasted: a text may be 1 MiB at most. Save it to a file and give the path.";
const PASTE_OUTSIDE_EDITOR = "Nothing was pasted: open an editor first.";
/** A key follows straight after another within this time. */
const STRAIGHT_AFTER_MS = 2000;
const EFFECTS: Partial<Record<Command["kind"], Effect>> = { move: "move", select: "choose", confirm: "choose" };

type TimedStroke = Keystroke & { at: number };
type Input = TimedStroke | { kind: "intent"; intent: Intent };

interface KeyReaderOptions {
  tui: TUI;
  shown: ShownView;
  drawing: Drawing;
  keyboard: Keyboard;
  /** Something that only the panel knows has changed. */
  changed(): void;
  failed(error: unknown): void;
}

/** Reads keys against the view, in order, into intents and the open editor. */
export class KeyReader {
  /** Why the last key did not go through. */
  notice: string | undefined;
  readonly #options: KeyReaderOptions;
  /** What a key means depends on the view, so input waits here while an intent is in flight. */
  readonly #held: Input[] = [];
  #isInFlight = false;
  #field: TextField | undefined;
  #draft = "";
  #unreported: "touch" | "nothing" | undefined;
  readonly #words = new StrayWords();
  /** The letter that opened a note's editor, for as long as the typing has gone on from it without a pause. */
  #opener: { keys: string; followsIdleText: boolean; lastAt: number } | undefined;
  /** The last key, if it was a j or k that moved the cursor. */
  #lastMove: { stroke: TimedStroke; fromEmptyRow: number | undefined } | undefined;

  constructor(options: KeyReaderOptions) {
    this.#options = options;
  }

  get isInFlight(): boolean {
    return this.#isInFlight;
  }

  get typingOpensEditor(): boolean {
    return typingOpensEditor(this.#options.shown.view);
  }

  get field(): TextField | undefined {
    const { editor } = this.#options.shown.view;
    if (editor?.id !== this.#field?.id) {
      this.#field = editor && new TextField(this.#options.tui, editor);
      this.#draft = this.#field?.startingText ?? "";
    }
    return this.#field;
  }

  read(input: Keystroke | { kind: "intent"; intent: Intent }): void {
    this.#held.push(input.kind === "intent" ? input : { ...input, at: performance.now() });
    this.#readHeld();
  }

  /** The keys that were waiting for a view which will not come. */
  takeHeld(): Keystroke[] {
    this.#isInFlight = false;
    return this.#takeKeys();
  }

  notify(notice: string | undefined): void {
    if (notice === this.notice) return;
    this.notice = notice;
    this.#options.changed();
  }

  /** Once for all the keys of a read, sends the draft, and restarts the countdown. Typing waits for neither. */
  touch(): void {
    if (!this.#unreported) queueMicrotask(() => this.#report());
    this.#unreported = "touch";
  }

  #takeKeys(): Keystroke[] {
    return this.#held.splice(0).filter((input) => input.kind !== "intent");
  }

  #readHeld(): void {
    while (!this.#isInFlight) {
      const input = this.#held.shift();
      if (!input) break;
      this.notify(undefined);
      if (input.kind === "intent") this.#send(input.intent);
      else if (this.field) this.#edit(this.field, input);
      else this.#readInList(input);
    }
  }

  #commandFor(data: string): Command | undefined {
    const { shown, drawing } = this.#options;
    return commandFor(data, liveActions(shown.view, drawing.canScroll), shown.view.editor !== undefined);
  }

  #edit(field: TextField, stroke: TimedStroke): void {
    if (this.#opener && stroke.at - this.#opener.lastAt >= PAUSE_MS.keys) this.#opener = undefined;
    if (this.#opener) this.#opener.lastAt = stroke.at;
    const command = stroke.kind === "key" ? this.#commandFor(stroke.data) : undefined;
    if (command?.kind === "breakLine") field.breakLine();
    else if (command?.kind === "save") this.#save(field);
    else if (command) this.#run(command);
    else if (stroke.kind === "key") field.press(stroke.data);
    else if (!field.paste(stroke.text)) this.notify(PASTE_TOO_LARGE);
    if (this.#isInFlight) return;
    this.#options.changed();
    this.touch();
  }

  #save(field: TextField): void {
    if (field.breakLineAtBackslash()) return;
    const { text, startingText } = field;
    const opener = this.#opener;
    this.#opener = undefined;
    const labels = this.#options.shown.view.rows.map(({ label }) => label);
    if (opener && !startingText && (opener.followsIdleText || spellsAnswer(opener.keys, text, labels))) {
      // Saving a note would select its option.
      this.#draft = text;
      void this.#options.shown.send({ kind: "draft", editor: field.id, text: "" });
      this.#send({ kind: "leave" });
      this.#refuseWords([{ kind: "paste", text: opener.keys + text }]);
    } else {
      this.#send({ kind: "save", editor: field.id, text });
    }
  }

  #refuseWords(strokes: Keystroke[]): void {
    this.#options.keyboard.distrust([...strokes, ...this.#takeKeys()]);
    this.notify(WORDS_IN_A_LIST);
  }

  #readInList(stroke: TimedStroke): void {
    const { rows, cursor } = this.#options.shown.view;
    const moved =
      this.#lastMove && stroke.at - this.#lastMove.stroke.at < STRAIGHT_AFTER_MS ? this.#lastMove : undefined;
    this.#lastMove = undefined;
    this.#opener = undefined;
    const bound = stroke.kind === "key" ? this.#commandFor(stroke.data) : undefined;
    const command = bound?.kind === "focus" && !rows.some(({ id }) => id === bound.row) ? undefined : bound;
    const movesByLetter = isLetter(stroke) && command?.kind === "move";
    const emptyRow = this.typingOpensEditor ? rows[cursor]?.id : undefined;
    const isText = stroke.kind === "paste" || (typedBy(stroke.data) ?? " ") !== " ";
    if (emptyRow !== undefined && isText && !(movesByLetter && moved)) {
      this.#typeIn([stroke]);
      return;
    }
    if (moved?.fromEmptyRow !== undefined && isText && !command) {
      // The j or k began a word after all.
      this.#typeIn([moved.stroke, stroke], { kind: "focus", row: moved.fromEmptyRow });
      return;
    }

    const idleText = this.#words.idleText(stroke.at);
    const word = this.#words.read(stroke, command ? (EFFECTS[command.kind] ?? "other") : "nothing", stroke.at);
    if (word) {
      this.#refuseWords(word);
    } else if (!command) {
      if (stroke.kind === "paste") this.notify(PASTE_OUTSIDE_EDITOR);
      this.touch();
    } else {
      if (movesByLetter) this.#lastMove = { stroke, fromEmptyRow: emptyRow };
      if (command.kind === "note" || command.kind === "message") {
        this.#opener = { keys: idleText + textOf(stroke), followsIdleText: idleText !== "", lastAt: stroke.at };
      }
      this.#run(command);
    }
  }

  /** Opens the editor for the user's own answer, with these keys as its first. */
  #typeIn(strokes: Input[], ...first: Intent[]): void {
    const intents: Intent[] = [...first, { kind: "select" }];
    this.#held.unshift(...intents.map((intent): Input => ({ kind: "intent", intent })), ...strokes);
  }

  #run(command: Command): void {
    const { drawing, changed } = this.#options;
    switch (command.kind) {
      case "save":
      case "breakLine":
        break;
      case "page":
        this.#send({ kind: "move", by: command.by * drawing.rowsInView, wrap: false });
        break;
      case "scroll":
        drawing.scroll(command.by);
        changed();
        this.touch();
        break;
      default:
        this.#send(command);
    }
  }

  #send(intent: Intent): void {
    const { shown, tui, failed } = this.#options;
    if (shown.closed.aborted) return;
    // Any intent restarts the countdown.
    if (this.#unreported) this.#unreported = "nothing";
    this.#sendDraft();
    this.#isInFlight = true;
    const readOn = (): void => {
      if (shown.closed.aborted) return;
      this.#isInFlight = false;
      if (this.#held.length === 0) return;
      this.#readHeld();
      tui.requestRender();
    };
    shown.send(intent).then(readOn).catch(failed);
  }

  #report(): void {
    const { shown } = this.#options;
    const touches = this.#unreported === "touch" && shown.view.countdown?.paused === false;
    this.#unreported = undefined;
    if (!this.#sendDraft() && touches) void shown.send({ kind: "touch" });
  }

  /** Returns whether there was a change to send. */
  #sendDraft(): boolean {
    const { field } = this;
    const text = field?.text;
    if (!field || text === undefined || text === this.#draft) return false;
    this.#draft = text;
    void this.#options.shown.send({ kind: "draft", editor: field.id, text });
    return true;
  }
}
