import { decodeKittyPrintable, isKeyRelease, isKeyRepeat, type KeyId, matchesKey } from "@mariozechner/pi-tui";

/** `isPasted` marks a key that came in one burst with text, as the line breaks of a paste without brackets do. */
export type Keystroke =
  { kind: "key"; data: string; isPasted?: boolean; isRepeat?: true } | { kind: "paste"; text: string };

const ESC = "\\x1b";
const PASTE = `${ESC}\\[200~(?<pasted>.*?)(?:${ESC}\\[201~|$)`;
const SEQUENCE = `${ESC}\\[\\[?[0-?]*[ -/]*[@-~]|${ESC}O.|${ESC}[\\]P_].*?(?:\\x07|${ESC}\\\\)|${ESC}[^${ESC}]`;
const KEYSTROKE = new RegExp(`${PASTE}|${SEQUENCE}|.`, "gsu");
/** What a terminal says of itself or of the mouse, among the keys. */
const REPORT = new RegExp(`^${ESC}(?:\\[[<?]|\\[[IO]$|\\[[\\d;]+t$|[\\]P_].)`);
const SHIFTED_BY_XTERM = new RegExp(`^${ESC}\\[27;2;(\\d+)~$`);
/** tmux spells the control characters of a paste, line breaks included, as Ctrl+letter. */
const CONTROL_BY_TMUX = new RegExp(`${ESC}\\[(9[7-9]|1[01]\\d|12[0-2]);5u`, "g");

/**
 * F1 to F5 under kitty's protocol, which pi-tui 0.73 does not know: the key's number or letter, Caps Lock and Num Lock,
 * and whether it is a press, a repeat or a release.
 */
const KITTY_FUNCTION_KEY = new RegExp(`^${ESC}\\[(1[35]?)?(?:;(?:1|65|129|193)(?::([123]))?)?([PQS~])$`);
const USUAL_SPELLINGS: Record<string, string> = {
  "1P": "\x1bOP",
  "1Q": "\x1bOQ",
  "13~": "\x1bOR",
  "1S": "\x1bOS",
  "15~": "\x1b[15~",
};

/** Respells a press so that every pi-tui reads it. A key's release or a terminal's report gives no press. */
function pressesIn(data: string): Keystroke[] {
  const [, number = "1", event, ending] = KITTY_FUNCTION_KEY.exec(data) ?? [];
  if (event === "3" || isKeyRelease(data) || REPORT.test(data)) return [];
  const isRepeat = event === "2" || isKeyRepeat(data);
  return [{ kind: "key", data: USUAL_SPELLINGS[`${number}${ending}`] ?? data, ...(isRepeat && { isRepeat }) }];
}

export const pastedText = (pasted: string): string =>
  pasted.replace(CONTROL_BY_TMUX, (_, code) => String.fromCharCode(Number(code) - 96)).replace(/\r\n?/g, "\n");

/** The presses and pastes in one chunk of terminal input. */
export const keystrokesOf = (chunk: string): Keystroke[] =>
  [...chunk.matchAll(KEYSTROKE)].flatMap(({ 0: data, groups }): Keystroke[] => {
    if (groups?.pasted !== undefined) return [{ kind: "paste", text: pastedText(groups.pasted) }];
    return pressesIn(data);
  });

/** The character that a key types, however the terminal encodes it. */
export function typedBy(data: string): string | undefined {
  if (!data.startsWith("\x1b")) return data >= " " && data !== "\x7f" ? data : undefined;
  const shifted = Number(SHIFTED_BY_XTERM.exec(data)?.[1]);
  return shifted >= 32 && shifted < 0xd800 && shifted !== 127
    ? String.fromCodePoint(shifted)
    : decodeKittyPrintable(data);
}

/** What it would put into a text, with `\r` for Enter. */
export const textOf = (stroke: Keystroke): string | undefined =>
  stroke.kind === "paste" ? stroke.text : /^[\r\n\t]$/.test(stroke.data) ? stroke.data : typedBy(stroke.data);

/** Like `textOf`, but Enter and Tab are no text. */
export const typedIn = (stroke: Keystroke): string | undefined =>
  stroke.kind === "paste" ? stroke.text : typedBy(stroke.data);

export const isKey = (stroke: Keystroke, key: KeyId): boolean => stroke.kind === "key" && matchesKey(stroke.data, key);

export const isPastedBreak = (stroke: Keystroke): boolean =>
  stroke.kind === "key" && stroke.isPasted === true && /^[\r\n]$/.test(stroke.data);
