// The markup within a line: inline code, links, and bold around words. Anything doubtful stays as written.

export type InlineSpan =
  | { kind: "text" | "code"; text: string }
  | { kind: "bold"; spans: InlineSpan[] }
  | { kind: "link"; spans: InlineSpan[]; url: string };

/** Marks further apart than this are no pair, so a long line is read only a little ahead of what is shown. */
const REACH = 2000;

// No body may hold its own opening mark, or a run of them would take quadratic time.
const ONE_WORD = `[^\`\\s]{1,${REACH}}`;
/** Not up to an apostrophe or an opening quote that is written as a backtick. */
const WORDS = `[^\`\\s][^\`]{1,${REACH}}[^\`\\s](?!\`[A-Za-z0-9])`;
const TIGHT_CODE = `\`(?<tight>${ONE_WORD}|${WORDS})\``;
const WIDE_CODE = `(?<ticks>\`{2,3})(?!\`)(?<wide>(?:(?!\\k<ticks>).){1,${REACH}})\\k<ticks>`;
export const INLINE_CODE = `(?<![\`A-Za-z0-9])(?:${TIGHT_CODE}|${WIDE_CODE})(?!\`)`;
const LINK_TEXT = `(?:[^[\\]]|\\[[^[\\]]*\\]){1,${REACH}}`;
const LINK_URL = `https?://(?:[^\\s()]|\\([^\\s()]*\\)){1,${REACH}}`;
const LINK = `(?<!!)\\[(?<label>${LINK_TEXT})\\]\\((?<url>${LINK_URL})\\)`;
const MARKS = new RegExp(`${INLINE_CODE}|${LINK}|\\*{2,}`, "g");
const MARKS_IN_LINK = new RegExp(`${INLINE_CODE}|\\*{2,}`, "g");

/** Scripts that put no space around a word, and their punctuation. */
export const UNSPACED = "[\\u0e00-\\u0eff\\u2e80-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\uff00-\\uffef]";
// Each is tried at a `**`. They keep out globs, powers and `**kwargs`.
const OPENS_BOLD = new RegExp(
  `(?:(?<=^|[\\s([{"'“‘«¿¡—–-]|\\*\\*/|${UNSPACED})|(?<!/)(?=..${UNSPACED}))\\*\\*(?![\\s/,;:)\\]}])`,
  "y",
);
const CLOSES_BOLD = new RegExp(
  `(?<![\\s/([{])(?:\\*\\*(?=$|[\\s)\\]}"'”’»,;:!?…—–]|\\.(?!\\w)|-(?!\\d)|/\\*\\*|${UNSPACED})|(?<=${UNSPACED})\\*\\*(?![\\d/(]))`,
  "y",
);
const WORD = /[\p{L}\p{N}`]/u;

function matchesAt(pattern: RegExp, line: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(line);
}

function spanOf({ 0: written, groups = {} }: RegExpExecArray): InlineSpan {
  const { tight, wide, label, url } = groups;
  if (label?.trim() && url) return { kind: "link", spans: [...read(label, MARKS_IN_LINK)], url };
  // The spaces in `` `a` `` only keep the marks apart.
  const code = tight ?? (wide?.trim() && wide.replace(/^ (.+) $/, "$1"));
  return code ? { kind: "code", text: code } : { kind: "text", text: written };
}

function* read(line: string, marks: RegExp): Generator<InlineSpan> {
  /** A `**` that may yet be closed, and what has followed it. */
  let open: { at: number; spans: InlineSpan[] } | undefined;
  let end = 0;
  const textUpTo = (at: number): InlineSpan[] => (at > end ? [{ kind: "text", text: line.slice(end, at) }] : []);
  const unclosed = (): InlineSpan[] => (open ? [{ kind: "text", text: "**" }, ...open.spans] : []);

  for (const match of line.matchAll(marks)) {
    const { 0: mark, index: at } = match;
    const before = textUpTo(at);
    end = at + mark.length;
    const inReach = open && at - open.at <= REACH ? open : undefined;
    if (inReach && !mark.startsWith("*")) {
      inReach.spans.push(...before, spanOf(match));
    } else if (inReach && mark === "**" && matchesAt(CLOSES_BOLD, line, at) && WORD.test(line.slice(inReach.at, at))) {
      yield { kind: "bold", spans: [...inReach.spans, ...before] };
      open = undefined;
    } else {
      yield* [...unclosed(), ...before];
      open = mark === "**" && matchesAt(OPENS_BOLD, line, at) ? { at, spans: [] } : undefined;
      if (!open) yield spanOf(match);
    }
  }
  yield* [...unclosed(), ...textUpTo(line.length)];
}

/** The spans of one line, read as they are iterated. */
export const spansOf = (line: string): Iterable<InlineSpan> =>
  /[`*[]/.test(line) ? { [Symbol.iterator]: () => read(line, MARKS) } : [{ kind: "text", text: line }];
