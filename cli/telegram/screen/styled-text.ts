// From paragraphs of anybody's text to messages that Telegram accepts, and shows as that text. Pure.
import type { Entity } from "../bot-api.ts";

/** Telegram's bounds are 4,096 characters and 100 entities. The rest is room for a footer. */
const MESSAGE_CHARACTERS = 3600;
const MESSAGE_ENTITIES = 80;

export interface Block {
  text: string;
  style?: "bold" | "italic" | "pre" | "blockquote" | "expandable_blockquote";
  /** It follows the block before it with no blank line. */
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
function codeIn({ text, style }: Block): Entity[] {
  if (style === "pre") return [];
  return [...text.matchAll(WORD)]
    .filter(([word]) => word.startsWith("`") || (TAPPABLE.test(word) && !WEB_LINK.test(word)))
    .map(({ 0: word, index }) => ({ type: "code", offset: index, length: word.length }));
}

/** Where the first piece of a block ends: at a line's end or a space if one is near, and never inside a character. */
function endOfPiece(block: Block): number {
  const start = block.text.slice(0, MESSAGE_CHARACTERS);
  const most = codeIn({ ...block, text: start })[MESSAGE_ENTITIES - 1]?.offset ?? start.length;
  if (most === block.text.length) return most;
  const gap = ["\n", " "].map((mark) => start.lastIndexOf(mark, most - 1)).find((at) => at > most / 2);
  if (gap !== undefined) return gap + 1;
  return /[\ud800-\udbff]/.test(start.charAt(most - 1)) ? most - 1 : most;
}

function* piecesOf(block: Block): Generator<Block> {
  for (let rest = block.text; rest; ) {
    const end = endOfPiece({ ...block, text: rest });
    const text = rest.slice(0, end).trimEnd();
    if (text) yield { ...block, text };
    rest = rest.slice(end);
  }
}

function appended({ text, entities }: StyledText, block: Block): StyledText {
  const lead = text && text + (block.isClose ? "\n" : "\n\n");
  const style = block.style ? [{ type: block.style, offset: 0, length: block.text.length }] : [];
  const added = [...style, ...codeIn(block)].map((entity) => ({ ...entity, offset: lead.length + entity.offset }));
  return { text: lead + block.text, entities: [...entities, ...added] };
}

const EMPTY: StyledText = { text: "", entities: [] };

/** One message, for blocks that are known to be short. */
export const styled = (...blocks: Block[]): StyledText => blocks.reduce(appended, EMPTY);

const fits = ({ text, entities }: StyledText): boolean =>
  text.length <= MESSAGE_CHARACTERS && entities.length <= MESSAGE_ENTITIES;

/** As many messages as it takes to hold all the text. Blocks that are close stay together if one message holds them. */
export function messagesOf(blocks: Block[]): StyledText[] {
  const groups: Block[][] = [];
  for (const block of blocks) {
    if (!block.isClose || groups.length === 0) groups.push([]);
    groups.at(-1)?.push(...piecesOf(block));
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
export const fileOf = (blocks: Block[]): string =>
  `${blocks.map(({ text, isClose }, at) => (at === 0 ? "" : isClose ? "\n" : "\n\n") + text).join("")}\n`;
