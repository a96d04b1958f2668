// From paragraphs of anybody's text to messages that Telegram accepts, and shows as that text. Pure.
import type { Entity } from "../bot-api.ts";

/** Telegram's bounds are 4,096 characters and 100 entities. The rest is room for a footer. */
const MESSAGE_CHARACTERS = 3600;
const MESSAGE_ENTITIES = 80;

export interface Paragraph {
  text: string;
  style?: "bold" | "italic" | "pre" | "blockquote" | "expandable_blockquote";
  /** It follows the paragraph before it with no blank line. */
  isClose?: boolean;
}

export interface StyledText {
  text: string;
  entities: Entity[];
}

const WORD = /`[^`\n]+`|[^\s`"'()<>[\],;\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff00-\uffef]+/gu;
/** A command, a user's name, an address of any kind, or a file whose name reads as a domain, such as `setup.py`. */
const TAPPABLE = /(?:^|\W)[/@]\w|[\p{L}\p{N}]\.\p{L}{2}|\d\.\d+\.\d+\.\d|:\/\/|\b(?:tg|ton|tonsite):\w/iu;
/** Such a link shows where it leads. A link to Telegram itself may act in the person's account, and a cut one is broken. */
const WEB_LINK = /^https?:\/\/(?!(?:[^/]*\.)?(?:t\.me|telegram\.(?:me|dog))\b)[\w.:-]+(?:[/?#][^…]*)?$/i;

/** Telegram makes links and commands of plain text by itself, except in code. */
function codeIn({ text, style }: Paragraph): Entity[] {
  if (style === "pre") return [];
  return [...text.matchAll(WORD)]
    .filter(([word]) => word.startsWith("`") || (TAPPABLE.test(word) && !WEB_LINK.test(word)))
    .map(({ 0: word, index }) => ({ type: "code", offset: index, length: word.length }));
}

/** Where the first piece of a paragraph ends: at a line's end or a space if one is near, and never inside a character. */
function endOfPiece(paragraph: Paragraph): number {
  const start = paragraph.text.slice(0, MESSAGE_CHARACTERS);
  const most = codeIn({ ...paragraph, text: start })[MESSAGE_ENTITIES - 1]?.offset ?? start.length;
  if (most === paragraph.text.length) return most;
  const gap = ["\n", " "].map((mark) => start.lastIndexOf(mark, most - 1)).find((at) => at > most / 2);
  if (gap !== undefined) return gap + 1;
  return /[\ud800-\udbff]/.test(start.charAt(most - 1)) ? most - 1 : most;
}

function* piecesOf(paragraph: Paragraph): Generator<Paragraph> {
  for (let rest = paragraph.text; rest; ) {
    const end = endOfPiece({ ...paragraph, text: rest });
    const text = rest.slice(0, end).trimEnd();
    if (text) yield { ...paragraph, text };
    rest = rest.slice(end);
  }
}

function appended({ text, entities }: StyledText, paragraph: Paragraph): StyledText {
  const lead = text && text + (paragraph.isClose ? "\n" : "\n\n");
  const style = paragraph.style ? [{ type: paragraph.style, offset: 0, length: paragraph.text.length }] : [];
  const added = [...style, ...codeIn(paragraph)].map((entity) => ({ ...entity, offset: lead.length + entity.offset }));
  return { text: lead + paragraph.text, entities: [...entities, ...added] };
}

const EMPTY: StyledText = { text: "", entities: [] };

/** One message, for paragraphs that are known to be short. */
export const styled = (...paragraphs: Paragraph[]): StyledText => paragraphs.reduce(appended, EMPTY);

const fits = ({ text, entities }: StyledText): boolean =>
  text.length <= MESSAGE_CHARACTERS && entities.length <= MESSAGE_ENTITIES;

/** As many messages as it takes to hold all the text. Paragraphs that are close stay together if one message holds them. */
export function messagesOf(paragraphs: Paragraph[]): StyledText[] {
  const groups: Paragraph[][] = [];
  for (const paragraph of paragraphs) {
    if (!paragraph.isClose || groups.length === 0) groups.push([]);
    groups.at(-1)?.push(...piecesOf(paragraph));
  }
  const messages: StyledText[] = [];
  for (const unit of groups.flatMap((group) => (fits(styled(...group)) ? [group] : group.map((piece) => [piece])))) {
    const joined = unit.reduce(appended, messages.at(-1) ?? EMPTY);
    if (fits(joined)) messages.splice(-1, 1, joined);
    else messages.push(styled(...unit));
  }
  return messages;
}

/** The same text without its styles, for a file. */
export const fileOf = (paragraphs: Paragraph[]): string =>
  `${paragraphs.map(({ text, isClose }, at) => (at === 0 ? "" : isClose ? "\n" : "\n\n") + text).join("")}\n`;
