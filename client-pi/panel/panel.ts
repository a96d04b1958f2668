import { type Component, type Focusable, isKeyRepeat, type KeyId, matchesKey, type TUI } from "@mariozechner/pi-tui";
import type { ShownView } from "../../protocol/host/shown-view.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { Drawing } from "./draw/drawing.ts";
import { type Command, commandFor, liveActions, withBoundKeys } from "./input/keys.ts";
import { type Keystroke, keystrokesOf } from "./input/keystrokes.ts";
import { clickIntents, type MouseEvent, targetAt } from "./input/mouse.ts";
import { StrayKeys } from "./input/stray-keys.ts";
import { TextField } from "./input/text-field.ts";
import { paintLater } from "./paint-now.ts";
import type { Themes } from "./theme.ts";

const PASTE_TOO_LARGE = "Nothing was pasted: a text may be 1 MiB at most. Save it to a file and give the path.";
const PASTE_OUTSIDE_EDITOR = "Nothing was pasted: open an editor first.";

/** Each of these needs a press of its own, where the terminal tells a held key from a pressed one. */
const DECISIVE = new Set<Command["kind"]>(["select", "confirm", "save", "decline"]);

interface PanelOptions extends Themes {
  tui: TUI;
  shown: ShownView;
  /** Without one, the panel can't be collapsed. */
  collapseKey?: string;
  onCollapse?(): void;
}

type Input = Keystroke | { kind: "intent"; intent: Intent };

/** One questionnaire on a terminal: it draws the view and turns keys into intents. */
export class Panel implements Component, Focusable {
  focused = false;
  readonly #options: PanelOptions;
  readonly #drawing: Drawing;
  readonly #strayKeys = new StrayKeys();
  /** What a key means depends on the view, so input waits here while an intent is in flight. */
  readonly #held: Input[] = [];
  #isInFlight = false;
  #field: TextField | undefined;
  #draft = "";
  #notice: string | undefined;
  #drawingAhead: NodeJS.Immediate | undefined;
  #drawn: { view: View; conditions: string; lines: string[] } | undefined;

  constructor(options: PanelOptions) {
    this.#options = options;
    this.#drawing = new Drawing(options, options.collapseKey);
    this.guard();
  }

  /** Ignores keys for a moment. Call it whenever the panel appears. */
  guard(): void {
    this.#strayKeys.guard();
  }

  /** Fullscreen pi keeps PgUp, PgDn, Home and End for its transcript, unless the panel has a use for them. */
  get capturesViewportInput(): boolean {
    return this.#options.shown.view.editor !== undefined || this.#drawing.isListCut;
  }

  invalidate(): void {
    this.#drawn = undefined;
    this.#drawing.forget();
  }

  render(width: number): string[] {
    const { view } = this.#options.shown;
    const { rows } = this.#options.tui.terminal;
    const conditions = `${width} ${rows} ${this.focused}`;
    if (this.#drawn?.view !== view || this.#drawn.conditions !== conditions) {
      const field = this.#openField();
      const lines = this.#drawing.draw({
        view,
        width,
        rows,
        notice: this.#notice ?? (view.notice && withBoundKeys(view.notice)),
        drawField: field && ((fieldWidth) => field.draw(fieldWidth, this.focused)),
      });
      this.#drawn = { view, conditions, lines };
      clearImmediate(this.#drawingAhead);
      this.#drawingAhead = setImmediate(() => this.#drawing.drawAhead(view, rows));
    }
    return this.#drawn.lines;
  }

  handleInput(chunk: string): void {
    const { collapseKey, onCollapse } = this.#options;
    for (const stroke of keystrokesOf(chunk)) {
      if (stroke.kind === "key" && !this.#strayKeys.admits(stroke.data)) continue;
      if (stroke.kind === "key" && collapseKey && matchesKey(stroke.data, collapseKey as KeyId)) {
        if (!isKeyRepeat(stroke.data)) onCollapse?.();
      } else {
        this.#held.push(stroke);
      }
    }
    this.#readHeld();
    if (this.#isInFlight && this.#drawn) paintLater(this.#options.tui);
  }

  handleMouse(event: MouseEvent): { handled: true } | undefined {
    const target = targetAt(this.#drawing.zones, event);
    if (!target) return undefined;
    const { view } = this.#options.shown;
    let intents: Intent[];
    if (event.type === "click" && event.button === "left") {
      intents = clickIntents(target, view);
    } else if (event.type !== "wheel" || !event.wheelDelta) {
      return undefined;
    } else if (target.kind === "row" && this.#drawing.isListCut && view.actions.move) {
      intents = [{ kind: "move", by: Math.sign(event.wheelDelta), wrap: false }];
    } else if (this.#drawing.wheel(target, event.wheelDelta)) {
      this.#drawn = undefined;
      this.#touch();
      intents = [];
    } else {
      return undefined;
    }
    for (const intent of intents) this.#held.push({ kind: "intent", intent });
    this.#readHeld();
    return { handled: true };
  }

  #openField(): TextField | undefined {
    const { editor } = this.#options.shown.view;
    if (editor?.id !== this.#field?.id) {
      this.#field = editor && new TextField(this.#options.tui, editor);
      this.#draft = editor?.text ?? "";
    }
    return this.#field;
  }

  #readHeld(): void {
    while (!this.#isInFlight && !this.#options.shown.closed.aborted) {
      const input = this.#held.shift();
      if (!input) break;
      if (this.#notice !== undefined) this.#notify(undefined);
      if (input.kind === "intent") this.#send(input.intent);
      else if (input.kind === "paste") this.#paste(input.text);
      else this.#press(input.data);
    }
    this.#sendDraft();
  }

  #press(data: string): void {
    const field = this.#openField();
    const live = liveActions(this.#options.shown.view, this.#drawing.canScroll);
    const command = commandFor(data, live, field !== undefined);
    if (command) {
      if (!(DECISIVE.has(command.kind) && isKeyRepeat(data))) this.#run(command, field);
      return;
    }
    field?.press(data);
    this.#drawn = undefined;
    this.#touch();
  }

  #run(command: Command, field: TextField | undefined): void {
    switch (command.kind) {
      case "save":
        if (field) this.#send({ kind: "save", editor: field.id, text: field.text });
        break;
      case "page":
        this.#send({ kind: "move", by: command.by * this.#drawing.rowsInView, wrap: false });
        break;
      case "breakLine":
        field?.breakLine();
        this.#drawn = undefined;
        break;
      case "scroll":
        this.#drawing.scroll(command.by);
        this.#drawn = undefined;
        this.#touch();
        break;
      default:
        this.#send(command);
    }
  }

  #paste(text: string): void {
    const field = this.#openField();
    if (!field) this.#notify(PASTE_OUTSIDE_EDITOR);
    else this.#notify(field.paste(text) ? undefined : PASTE_TOO_LARGE);
    this.#touch();
  }

  #notify(notice: string | undefined): void {
    this.#notice = notice;
    this.#drawn = undefined;
  }

  #send(intent: Intent): void {
    this.#sendDraft();
    this.#isInFlight = true;
    void this.#options.shown.send(intent).then(() => {
      this.#isInFlight = false;
      if (this.#held.length === 0) return;
      this.#readHeld();
      this.#options.tui.requestRender();
    });
  }

  // Neither a draft nor a touch changes what a key means, so typing never waits for the sidecar.
  #sendDraft(): void {
    const field = this.#openField();
    const text = field?.text;
    if (!field || text === undefined || text === this.#draft) return;
    this.#draft = text;
    void this.#options.shown.send({ kind: "draft", editor: field.id, text });
  }

  #touch(): void {
    const { shown } = this.#options;
    if (shown.view.countdown?.paused === false) void shown.send({ kind: "touch" });
  }
}
