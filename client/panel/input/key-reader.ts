import { optionNamedBy } from "../../../protocol/call/naming.ts";
import { KEY_TIMES } from "../../../protocol/key-times.ts";
import { Latest } from "../../../protocol/plain-data.ts";
import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import type { Drawing } from "../draw/drawing.ts";
import { isAboutContext } from "../draw/page.ts";
import { askersFolder } from "../host-tools.ts";
import { attachFiles, attachFromClipboard } from "../writing/attaching.ts";
import { imagePathsIn } from "../writing/image-paths.ts";
import { OpenField, type OpenFieldOptions } from "../writing/open-field.ts";
import { type TextField, TOO_LARGE } from "../writing/text-field.ts";
import { type Keyboard, PASTED_BREAK } from "./keyboard.ts";
import {
  type Command,
  commandFor,
  editorOpener,
  isLastStep,
  isShortcutIn,
  LIVE_IN_HELP,
  LIVE_IN_WAITING,
  liveActions,
  typingOpensEditor,
} from "./keys.ts";
import { isKey, isPastedBreak, type Keystroke, typedIn } from "./keystrokes.ts";
import { keepsToShortcuts, runWith, type ShortcutRun, stillRunning } from "./shortcut-run.ts";
import { UNREAD, wouldAllow } from "./unread-input.ts";

const PASTE_TOO_LARGE = `Nothing was pasted: ${TOO_LARGE}. Save it to a file and give the path.`;

/** `isText` marks the start of a phrase, which is no shortcut whatever it spells. */
type TimedStroke = Keystroke & { at: number; isText?: boolean };
type Input = TimedStroke | { kind: "intent"; intent: Intent } | { kind: "editOutside" } | { kind: "openEditor" };

/** The state before the first shortcut. It is restored if the shortcut turns out to be the start of a phrase. */
interface Before {
  view: View;
  isZoomed: boolean;
  /** The first key opened a note on an option that was already selected, so quick text is that note. */
  isNote: boolean;
}

const GOES_ON: Command["kind"][] = ["save", "confirm", "turn"];

/** In a multi-select, Enter checks the option that was named, as the last one in `1 3` is. */
function endsOnRowToCheck(run: ShortcutRun<Before> | undefined, { kind, rows, cursor }: View): boolean {
  const row = rows[cursor];
  return kind === "multi" && /\p{Nd}$/u.test(run?.text ?? "") && row?.kind === "option" && !row.selected;
}

interface KeyReaderOptions extends OpenFieldOptions {
  drawing: Drawing;
  keyboard: Keyboard;
  /** Resolves with what to tell the person, if the text could not be edited. */
  editOutside(field: TextField): Promise<string | undefined>;
  zoom(): void;
  /** With `mayBeUndone`, the key may yet prove to begin a phrase. */
  list(mayBeUndone: boolean): void;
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
  #run: ShortcutRun<Before> | undefined;
  #wasEscape = false;
  readonly #labels = new Latest<string[]>();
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
    if (input.kind === "key" && this.#isWayOut(input.data)) this.#options.list(false);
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

  /** Whether the key opens the inbox's list while this sidecar seems frozen. The list works without this sidecar. */
  #isWayOut(data: string): boolean {
    const isStuck = this.#isInFlight && performance.now() - this.#sentAt > KEY_TIMES.quiet;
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
      else this.#readStroke(input);
    }
  }

  #commandFor(data: string): Command | undefined {
    const { shown, drawing } = this.#options;
    if (drawing.waitingList) return commandFor(data, LIVE_IN_WAITING, false);
    if (drawing.showsHelp) return commandFor(data, LIVE_IN_HELP, false);
    // Whether there is anything to scroll depends on the terminal's size, which must not turn `J` into text.
    const live = liveActions(shown.view, { ...drawing.keyConditions, canScroll: true });
    return commandFor(data, live, shown.view.editor !== undefined);
  }

  #readStroke(stroke: TimedStroke): void {
    const { shown, drawing, keyboard, changed } = this.#options;
    const run = stillRunning(this.#run, stroke.at);
    const text = typedIn(stroke);
    const isEscapeAndG = this.#wasEscape && text === "g" && !this.field && !drawing.waitingList;
    this.#wasEscape = isKey(stroke, "escape");
    this.#run = undefined;
    if (stroke.isText && !this.field) {
      keyboard.keep([stroke]);
    } else if (isEscapeAndG && drawing.keyConditions.lists === "always") {
      // Esc has only closed a text box, but `g` is meant for the inbox's list. More text undoes this, as after `w`.
      this.#run = runWith(undefined, text, stroke.at, this.#before());
      this.#redraw({ kind: "list" });
      this.#options.drawing.waitingList?.take(stroke);
    } else if (isPastedBreak(stroke) && isLastStep(shown.view) && !drawing.waitingList) {
      this.notify(PASTED_BREAK);
    } else if (text !== undefined && !stroke.isText && this.#beginsPhrase(stroke, text, run)) {
      this.#beginPhrase(stroke, run);
    } else {
      const isAtList = !this.field && !drawing.waitingList && !drawing.showsHelp;
      const command = stroke.kind === "key" ? this.#commandFor(stroke.data) : undefined;
      if (stroke.kind === "key" && text !== undefined && (run || !(this.field || drawing.waitingList)))
        this.#run = runWith(run, text, stroke.at, this.#before(command));
      if (drawing.waitingList) drawing.waitingList.take(stroke);
      else if (drawing.showsHelp) this.#readInHelp(command);
      else if (this.field) this.#edit(this.field, stroke, command);
      else if (command?.kind === "confirm" && endsOnRowToCheck(run, shown.view)) this.#send({ kind: "select" });
      else if (command && !this.#precedesFailure(command, stroke)) this.#carryOut(command);
      if (!isAtList) changed();
      if (!this.#isInFlight && !(isAtList && command)) this.touch();
    }
  }

  #before(command?: Command): Before {
    const { shown, drawing } = this.#options;
    const isNote = command?.kind === "note" && shown.view.rows[shown.view.cursor]?.selected === true;
    return { view: shown.view, isZoomed: drawing.isZoomed, isNote };
  }

  /** Whether this text is neither a shortcut, nor for an editor or a list that the person has meant to open. */
  #beginsPhrase(stroke: Keystroke, text: string, run: ShortcutRun<Before> | undefined): boolean {
    const { shown, drawing } = this.#options;
    const { view } = shown;
    if (drawing.waitingList ? !run : this.field && !run && !drawing.showsHelp) return false;
    if (run?.text.startsWith("w") && drawing.waitingList?.readsAsGo(run.text.slice(1) + text)) return false;
    if (this.field && run) return !run.before.isNote || this.#namesOption(run.text + text);
    if (stroke.kind === "paste") return run !== undefined || this.typingOpensEditor || !this.#attachPasted(text);
    const command = this.#commandFor(stroke.data);
    if (!command || !keepsToShortcuts(run, text)) return true;
    if (drawing.waitingList || drawing.showsHelp) return false;
    if (command.kind === "focus" && !view.rows.some(({ id }) => id === command.row)) return true;
    const isForRow = !run && this.typingOpensEditor && command.kind !== "move" && text !== " ";
    return isForRow || !isShortcutIn(view.typing, text);
  }

  #namesOption(text: string): boolean {
    const { rows } = this.#options.shown.view;
    const labels = this.#labels.get([rows], () => rows.flatMap(({ kind, label }) => (kind === "option" ? label : [])));
    return optionNamedBy(text, labels) !== undefined;
  }

  /** Undoes what the phrase's first characters did as shortcuts, and types them again as text. */
  #beginPhrase(stroke: TimedStroke, run: ShortcutRun<Before> | undefined): void {
    const { shown, drawing, zoom, changed } = this.#options;
    const { view, isZoomed } = run?.before ?? this.#before();
    const typed = [...(run?.text ?? "")].map((data): TimedStroke => ({ kind: "key", data, at: stroke.at }));
    const strokes = [...typed, stroke].map((each) => ({ ...each, isText: true }));
    [drawing.showsHelp, drawing.waitingList] = [false, undefined];
    if (drawing.isZoomed !== isZoomed) zoom();
    changed();
    this.#held.unshift(...strokes);
    if (view.editor) return;
    this.#open.revert();
    const selectedIn = ({ rows }: View): number[] => rows.flatMap(({ id, selected }) => (selected ? id : []));
    const [was, is] = [
      selectedIn(view),
      selectedIn(run?.text.includes(" ") && view.page === shown.view.page ? shown.view : view),
    ];
    const toggled = [...was, ...is].filter((id) => was.includes(id) !== is.includes(id));
    this.#send({ kind: "phrase", page: view.page, row: view.rows[view.cursor]?.id ?? 0, toggled });
  }

  #edit(field: TextField, stroke: TimedStroke, bound: Command | undefined): void {
    const { shown } = this.#options;
    const isPhrase = shown.view.editor?.phrase === true && !shown.closed.aborted;
    const isFields =
      stroke.kind === "key" &&
      (field.completesWith(stroke.data) || (bound?.kind === "move" && isPhrase && field.hasSeveralLines));
    const command = isFields || stroke.isText ? undefined : bound;
    if (this.#precedesFailure(command, stroke)) return;
    if (isPhrase && field.text === "" && !stroke.isText && typedIn(stroke) !== undefined) {
      // With its text erased, the list has its shortcuts again.
      this.#held.unshift(stroke);
      this.#send({ kind: "leave" });
    } else if (command?.kind === "breakLine") field.breakLine();
    else if (command?.kind === "save") this.#save(field);
    else if (command) this.#carryOut(command);
    else if (stroke.kind === "key") field.press(stroke.data);
    else if (!field.paste(stroke.text)) this.#fail(PASTE_TOO_LARGE);
    else this.#attachPasted(stroke.text);
  }

  #save(field: TextField): void {
    if (!field.breakLineAtBackslash()) this.#send({ kind: "save", editor: field.id, text: field.textToSave });
  }

  #readInHelp(command: Command | undefined): void {
    const { drawing } = this.#options;
    if (command && "by" in command) drawing.scroll(command.by);
    else if (command) drawing.showsHelp = false;
  }

  #openEditor(): void {
    const intent = this.field ? undefined : editorOpener(this.#options.shown.view);
    if (intent) this.#send(intent);
  }

  #carryOut(command: Command): void {
    const { shown, drawing } = this.#options;
    switch (command.kind) {
      case "save":
      case "breakLine":
        break;
      case "page":
        if (isAboutContext(shown.view)) this.#redraw({ kind: "scroll", by: command.by });
        else this.#send({ kind: "move", by: command.by * drawing.rowsInView, wrap: false });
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
    if (this.#failure?.notice === UNREAD) this.#fail(undefined);
    if (command.kind === "scroll") drawing.scroll(command.by);
    else if (command.kind === "zoom") zoom();
    else if (command.kind === "list") list(this.#run !== undefined);
    else drawing.showsHelp = true;
    changed();
    this.touch();
  }

  #editOutside(): void {
    const { field } = this;
    if (!field) return;
    // The draft is sent first. If it were sent once the external editor is open, it would restart the countdown.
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
    if (shown.closed.aborted || this.#warnsOfUnread(intent)) return;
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

  /** The end of a command may do what its start does not, so the first Enter allows nothing that was out of view. */
  #warnsOfUnread(intent: Intent): boolean {
    const { shown, drawing } = this.#options;
    const warns = wouldAllow(shown.view, intent) && drawing.isContextUnread && this.#failure?.notice !== UNREAD;
    if (warns) this.#fail(UNREAD);
    return warns;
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
    return goesOn && this.#failure !== undefined && at < this.#failure.at + KEY_TIMES.quiet;
  }

  /**
   * Drops the waiting keys except those that type text, since they were meant for an answer with the part that failed.
   */
  #keepOnlyTyping(): void {
    const typing = this.#takeKeys().filter((stroke) => typedIn(stroke) !== undefined);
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
