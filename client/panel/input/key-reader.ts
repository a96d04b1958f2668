import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { Drawing } from "../draw/drawing.ts";
import { askersFolder } from "../host-tools.ts";
import { attachFiles, attachFromClipboard } from "../writing/attaching.ts";
import { imagePathsIn } from "../writing/image-paths.ts";
import { OpenField, type OpenFieldOptions } from "../writing/open-field.ts";
import { type TextField, TOO_LARGE } from "../writing/text-field.ts";
import { PAUSE_MS, REACTION_MS } from "./key-guard.ts";
import { type Keyboard, WORDS_IN_A_LIST } from "./keyboard.ts";
import { type Command, commandFor, editorOpener, LIVE_IN_HELP, liveActions, typingOpensEditor } from "./keys.ts";
import { isLetter, type Keystroke, textOf, typedBy } from "./keystrokes.ts";
import { effectOf, StrayWords, spellsAnswer } from "./stray-words.ts";

const PASTE_TOO_LARGE = `Nothing was pasted: ${TOO_LARGE}. Save it to a file and give the path.`;
const PASTE_OUTSIDE_EDITOR = "Nothing was pasted: open an editor first.";
/** A key follows straight after another within this time. */
const STRAIGHT_AFTER_MS = 2000;

type TimedStroke = Keystroke & { at: number };
type Input = TimedStroke | { kind: "intent"; intent: Intent } | { kind: "editOutside" } | { kind: "openEditor" };

const GOES_ON: Command["kind"][] = ["save", "confirm", "turn"];

interface KeyReaderOptions extends OpenFieldOptions {
  drawing: Drawing;
  keyboard: Keyboard;
  /** Resolves with what to tell the person, if the text could not be edited. */
  editOutside(field: TextField): Promise<string | undefined>;
  zoom(): void;
  list(): void;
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
  #sentAt = 0;
  readonly #open: OpenField;
  #unreported: "touch" | "nothing" | undefined;
  readonly #words = new StrayWords();
  /** The letter that opened a note's editor, for as long as the typing has gone on from it without a pause. */
  #opener: { keys: string; followsIdleText: boolean; lastAt: number } | undefined;
  /** The last key, if it was a j or k that moved the cursor. */
  #lastMove: { stroke: TimedStroke; fromEmptyRow: number | undefined } | undefined;
  /** What could not be added to the answer. It stays in view while the person types on. */
  #failure: { notice: string; at: number } | undefined;

  constructor(options: KeyReaderOptions) {
    this.#options = options;
    this.#open = new OpenField(options);
  }

  get typingOpensEditor(): boolean {
    return typingOpensEditor(this.#options.shown.view);
  }

  get field(): TextField | undefined {
    return this.#open.field;
  }

  read(input: Keystroke | { kind: "intent"; intent: Intent }): void {
    if (input.kind === "key" && this.#isWayOut(input.data)) this.#options.list();
    else this.#held.push(input.kind === "intent" ? input : { ...input, at: performance.now() });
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

  /** Sends all that has been typed, ahead of whatever follows. */
  flush(): void {
    this.#open.sendDraft();
    void this.#options.shown.send({ kind: "touch" });
  }

  /** A list of several sidecars needs nothing of this one, which may be frozen. */
  #isWayOut(data: string): boolean {
    const isStuck = this.#isInFlight && performance.now() - this.#sentAt > PAUSE_MS.keys;
    return isStuck && this.#options.drawing.keyConditions.lists === "always" && this.#commandFor(data)?.kind === "list";
  }

  #takeKeys(): TimedStroke[] {
    return this.#held.splice(0).filter((input) => input.kind === "key" || input.kind === "paste");
  }

  #readHeld(): void {
    while (!this.#isInFlight) {
      const input = this.#held.shift();
      if (!input) break;
      this.notify(this.#failure?.notice);
      if (input.kind === "intent") this.#send(input.intent);
      else if (input.kind === "openEditor") this.#openEditor();
      else if (input.kind === "editOutside") this.#editOutside();
      else if (this.#options.drawing.waitingList) this.#readInWaitingList(input);
      else if (this.#options.drawing.showsHelp) this.#readInHelp(input);
      else if (this.field) this.#edit(this.field, input);
      else this.#readInList(input);
    }
  }

  #commandFor(data: string): Command | undefined {
    const { shown, drawing } = this.#options;
    return commandFor(data, liveActions(shown.view, drawing.keyConditions), shown.view.editor !== undefined);
  }

  #edit(field: TextField, stroke: TimedStroke): void {
    if (this.#opener && stroke.at - this.#opener.lastAt >= PAUSE_MS.keys) this.#opener = undefined;
    if (this.#opener) this.#opener.lastAt = stroke.at;
    const isOurs = stroke.kind === "key" && !field.completesWith(stroke.data);
    const command = isOurs ? this.#commandFor(stroke.data) : undefined;
    if (this.#precedesFailure(command, stroke)) return;
    if (command?.kind === "breakLine") field.breakLine();
    else if (command?.kind === "save") this.#save(field);
    else if (command) this.#run(command);
    else if (stroke.kind === "key") field.press(stroke.data);
    else if (!field.paste(stroke.text)) this.#fail(PASTE_TOO_LARGE);
    else this.#attachPasted(stroke.text);
    this.#options.changed();
    if (!this.#isInFlight) this.touch();
  }

  #save(field: TextField): void {
    if (field.breakLineAtBackslash()) return;
    const { text, startingText } = field;
    const opener = this.#opener;
    this.#opener = undefined;
    const labels = this.#options.shown.view.rows.map(({ label }) => label);
    if (opener && !startingText && (opener.followsIdleText || spellsAnswer(opener.keys, text, labels))) {
      // Saving a note would select its option.
      this.#open.dropDraft();
      this.#send({ kind: "leave" });
      this.#refuseWords([{ kind: "paste", text: opener.keys + text }]);
    } else {
      this.#send({ kind: "save", editor: field.id, text });
    }
  }

  #refuseWords(strokes: Keystroke[]): void {
    const { keyboard, shown } = this.#options;
    keyboard.distrust([...strokes, ...this.#takeKeys()]);
    // Its first letter may have offered to leave the question for later.
    if (!shown.view.editor && shown.view.actions.leave) this.#send({ kind: "leave" });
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
    if (this.#precedesFailure(command, stroke)) return;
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

    if (stroke.kind === "paste" && this.#attachPasted(stroke.text)) return;

    const idleText = this.#words.idleText(stroke.at);
    const word = this.#words.read(stroke, effectOf(command), stroke.at);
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

  #readInHelp(stroke: TimedStroke): void {
    const { drawing, changed } = this.#options;
    const bound = stroke.kind === "key" ? commandFor(stroke.data, LIVE_IN_HELP, false) : undefined;
    const command = bound?.kind === "focus" ? undefined : bound;
    const word = this.#words.read(stroke, effectOf(command), stroke.at);
    if (word) this.#refuseWords(word);
    if (command && "by" in command && !word) drawing.scroll(command.by);
    else if (command || word) drawing.showsHelp = false;
    changed();
  }

  #readInWaitingList(stroke: TimedStroke): void {
    this.#options.drawing.waitingList?.take(stroke);
    this.#options.changed();
    this.touch();
  }

  /** Opens the editor for the user's own answer, with these keys as its first. */
  #typeIn(strokes: Input[], ...first: Intent[]): void {
    this.#held.unshift(
      ...first.map((intent): Input => ({ kind: "intent", intent })),
      { kind: "openEditor" },
      ...strokes,
    );
  }

  #openEditor(): void {
    const intent = this.field ? undefined : editorOpener(this.#options.shown.view);
    if (intent) this.#send(intent);
  }

  #run(command: Command): void {
    const { shown, drawing } = this.#options;
    switch (command.kind) {
      case "save":
      case "breakLine":
        break;
      case "page":
        this.#send({ kind: "move", by: command.by * drawing.rowsInView, wrap: false });
        break;
      case "attach":
        this.#waitFor(attachFromClipboard(shown));
        break;
      case "detach":
        this.#send({ kind: "detach", image: shown.view.images?.at(-1)?.id ?? "" });
        break;
      case "editOutside":
        this.#held.unshift({ kind: "openEditor" }, { kind: "editOutside" });
        break;
      case "scroll":
      case "zoom":
      case "help":
      case "list":
        this.#redraw(command);
        break;
      default:
        this.#send(command);
    }
  }

  #redraw(command: Command): void {
    const { drawing, changed, zoom, list } = this.#options;
    if (command.kind === "scroll") drawing.scroll(command.by);
    else if (command.kind === "zoom") zoom();
    else if (command.kind === "list") list();
    else drawing.showsHelp = true;
    changed();
    this.touch();
  }

  #editOutside(): void {
    const { field } = this;
    if (!field) return;
    this.#opener = undefined;
    // Sent any later, it would start the countdown behind the editor.
    this.#report();
    this.#waitFor(this.#options.editOutside(field));
  }

  /** Returns whether the paste names images. */
  #attachPasted(text: string): boolean {
    const { shown, drawing, hostTools } = this.#options;
    if (!liveActions(shown.view, drawing.keyConditions).attach) return false;
    const paths = imagePathsIn(text, askersFolder(shown.view, hostTools) ?? hostTools.cwd);
    if (paths.length > 0) this.#waitFor(attachFiles(shown, paths));
    return paths.length > 0;
  }

  #send(intent: Intent): void {
    const { shown, changed } = this.#options;
    if (shown.closed.aborted) return;
    this.#fail(undefined);
    // Any intent restarts the countdown.
    if (this.#unreported) this.#unreported = "nothing";
    this.#open.sendDraft();
    if (intent.kind === "leave") this.#open.keepSecret();
    const before = shown.view;
    const applied = shown.send(intent);
    if (shown.view === before) this.#waitFor(applied.then(() => undefined));
    else changed();
  }

  /** Holds the next keys until `work` is done. It resolves with a notice if it failed. */
  #waitFor(work: Promise<string | undefined>): void {
    const { tui, failed } = this.#options;
    this.#fail(undefined);
    this.#isInFlight = true;
    this.#sentAt = performance.now();
    const readOn = (problem: string | undefined): void => {
      this.#isInFlight = false;
      this.#open.sendDraft();
      if (this.#held.length === 0 && !problem) return;
      if (problem) this.#keepOnlyTyping();
      this.#fail(problem);
      this.#readHeld();
      tui.requestRender();
    };
    work.then(readOn).catch(failed);
  }

  #fail(notice: string | undefined): void {
    this.#failure = notice ? { notice, at: performance.now() } : undefined;
    this.notify(notice);
  }

  /** An Enter from before the person could read the failure would send the answer without what it was meant to have. */
  #precedesFailure(command: Command | undefined, { at }: TimedStroke): boolean {
    const goesOn = command !== undefined && GOES_ON.includes(command.kind);
    return goesOn && this.#failure !== undefined && at < this.#failure.at + REACTION_MS.wary;
  }

  /** The keys that waited were meant for an answer that had what failed. */
  #keepOnlyTyping(): void {
    const typing = this.#takeKeys().filter((stroke) => stroke.kind === "paste" || typedBy(stroke.data) !== undefined);
    if (this.field) this.#held.push(...typing);
    else this.#options.keyboard.keep(typing);
  }

  #report(): void {
    const { shown } = this.#options;
    const touches = this.#unreported === "touch" && shown.view.countdown?.paused === false;
    this.#unreported = undefined;
    if (!this.#open.sendDraft() && touches) void shown.send({ kind: "touch" });
  }
}
