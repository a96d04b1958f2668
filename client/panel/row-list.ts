import { cleanLine, clipStart } from "../../protocol/clean-text.ts";
import { MASK } from "../../protocol/constants.ts";
import { MINUTE_MS } from "../../protocol/result/waiting-words.ts";
import { fitted, shortened } from "./draw/columns.ts";
import { hintLines } from "./draw/hints.ts";
import type { Hint } from "./input/key-hints.ts";
import type { Keyboard } from "./input/keyboard.ts";
import { type Command, commandFor, LIVE_IN_WAITING } from "./input/keys.ts";
import type { Keystroke } from "./input/keystrokes.ts";
import { TypedLine } from "./input/shortcut-run.ts";
import type { PanelTheme } from "./theme.ts";

export interface RowListOptions<Row> {
  theme: PanelTheme;
  keyboard: Keyboard;
  rows(): Row[];
  /** The row that the cursor starts on. By default, the first. */
  key?: string;
  open(key: string): void;
  /** What `g` and Enter do. Without it, `g` is text like any other. */
  goTo?(row: Row): void;
  /** Without it, there is nothing to go back to. */
  back?(): void;
  requestRender(): void;
}

/** `g`, alone or straight after the keys that lead to a row. */
const GO = /^([jk]*|\d+) ?g$/;

/** A row that has gone stays for as long as the cursor is on it. */
export type Listed<Row> = Row & { isGone?: boolean };

/** Numbered rows, with a cursor that stays on its row whatever comes and goes. No key here answers anything. */
export abstract class RowList<Row extends { key: string }> {
  isUsed = false;
  protected focused: Row | undefined;
  protected rowsInView = 1;
  readonly #options: RowListOptions<Row>;
  readonly #order: (a: Row, b: Row) => number;
  readonly #typed = new TypedLine<Row | undefined>();
  /** The typed text may be a secret that was asked for, however long it then stays here. */
  #isSecret = false;
  #ageing: NodeJS.Timeout | undefined;

  constructor(options: RowListOptions<Row>, order: (a: Row, b: Row) => number) {
    this.#options = options;
    this.#order = order;
    this.focused = options.rows().find(({ key }) => key === options.key);
  }

  take(stroke: Keystroke): void {
    const command = stroke.kind === "key" ? commandFor(stroke.data, LIVE_IN_WAITING, false) : undefined;
    const typed = this.#typed;
    this.isUsed = true;
    this.#isSecret = this.#options.keyboard.expectsSecret || (this.#isSecret && typed.text !== "");
    if (typed.take(stroke, command !== undefined, this.focused)) {
      this.focused = this.#named ?? (this.saysGo ? this.focused : typed.before);
      return;
    }
    if (!command) return;
    const { saysGo } = this;
    const hadWords = typed.text !== "" && (saysGo || !this.#named);
    this.dropText();
    const row = saysGo && command.kind === "confirm" ? this.current : undefined;
    if (row) this.#options.goTo?.(row);
    else if (command.kind === "move" || command.kind === "page" || command.kind === "focus") this.#run(command);
    else if (command.kind === "confirm" && !hadWords) this.#run(command);
    else if (!hadWords) this.#options.back?.();
  }

  /** Words that were typed here answer nothing, so they are shown as unsent. */
  dropText(): void {
    const isTaken = this.#named !== undefined || this.saysGo;
    const text = this.#typed.clear();
    const { keyboard } = this.#options;
    // The keyboard hides a text only while it expects a secret.
    if (!isTaken && (keyboard.expectsSecret || !this.#isSecret)) keyboard.keep([{ kind: "paste", text }]);
  }

  /** Whether these keys are `g`, perhaps after others that only move the cursor. */
  readsAsGo(text: string): boolean {
    const [isGo, number] = GO.exec(text.normalize("NFKC").trim().toLowerCase()) ?? [];
    return Boolean(this.#options.goTo && isGo) && (!/\d/.test(number ?? "") || Number(number) - 1 in this.listed());
  }

  get hasText(): boolean {
    return this.#typed.text !== "";
  }

  protected get saysGo(): boolean {
    return this.readsAsGo(this.#typed.text);
  }

  /** The row under the cursor, unless it has gone. */
  protected get current(): Row | undefined {
    return this.listed().find(({ key, isGone }) => key === this.focused?.key && !isGone);
  }

  /** The row under the cursor keeps its place after it has gone, so that the cursor lands on no other. */
  protected listed(): Listed<Row>[] {
    const rows: Listed<Row>[] = this.#options.rows();
    const focused = this.focused ?? rows[0];
    const current = rows.find(({ key }) => key === focused?.key);
    this.focused = current ?? focused;
    if (current || !focused) return rows;
    const later = rows.findIndex((row) => this.#order(row, focused) > 0);
    return rows.toSpliced(later < 0 ? rows.length : later, 0, { ...focused, isGone: true });
  }

  protected typedLines(width: number): string[] {
    const { theme, goTo } = this.#options;
    const { text } = this.#typed;
    if (!text) return [];
    const shown = this.#isSecret ? MASK : clipStart(cleanLine(text), width - 2);
    const refusal = `! This list takes only a row's number${goTo ? ", or g" : ""}.`;
    const notice = this.#named || this.saysGo ? [] : [theme.fg("warning", shortened(refusal, width))];
    return [theme.fg("accent", "› ") + shown, ...notice];
  }

  /** Draws the list again when an age that counts from one of these times changes. */
  protected followAges(times: number[], now: number): void {
    clearTimeout(this.#ageing);
    const untilOlder = times.map((at) => MINUTE_MS - (Math.max(0, now - at) % MINUTE_MS));
    // Rows that were asked close together age in one step.
    const wait = Math.max(MINUTE_MS / 6, Math.min(MINUTE_MS, ...untilOlder));
    this.#ageing = setTimeout(this.#options.requestRender, wait).unref();
  }

  protected framed(title: string, lines: string[], hints: Hint[], width: number): string[] {
    const body = [...lines, ...hintLines(hints, width - 1, 1, this.#options.theme)];
    return [title, ...body.map((line) => ` ${line}`)].map((line) => fitted(line, width));
  }

  /** The row whose number has been typed. */
  get #named(): Row | undefined {
    const number = this.#typed.text.normalize("NFKC").trim();
    return /^\d+$/.test(number) || this.saysGo ? this.listed()[Number.parseInt(number, 10) - 1] : undefined;
  }

  #run(command: Command): void {
    const rows = this.listed();
    const at = rows.findIndex(({ key }) => key === this.focused?.key);
    const moveTo = (row: number): void => {
      this.focused = rows[row] ?? this.focused;
    };
    if (command.kind === "move") moveTo((at + command.by + rows.length) % rows.length);
    if (command.kind === "page") moveTo(Math.max(0, Math.min(rows.length - 1, at + command.by * this.rowsInView)));
    if (command.kind === "focus") moveTo(command.row);
    const row = this.current;
    if (command.kind === "confirm" && row) this.#options.open(row.key);
  }
}
