// The reply to /list. Pure.
import { clip } from "../../../protocol/clean-text.ts";
import { ageOf, factsOf } from "../../../protocol/result/waiting-words.ts";
import type { Waiting } from "../../../protocol/schemas/waiting.ts";
import { type Buttons, buttonFor, tagOf } from "./buttons.ts";
import { messagesOf, type Paragraph, type StyledText, styled } from "./styled-text.ts";
import { SAYS, whoAsks } from "./words.ts";

const MESSAGE_ROWS = 10;
const NAME_CHARACTERS = 100;

export function listOf(rows: Waiting[], now: number): (StyledText & { buttons?: Buttons })[] {
  if (rows.length === 0) return [styled({ text: SAYS.nobodyWaits })];
  const entries = rows.map((row, at) => {
    const facts = [...factsOf(row), ageOf(row, now)].filter(Boolean).join(" · ");
    const paragraphs: Paragraph[] = [
      { text: `${at + 1}. ${clip(whoAsks(row, rows), NAME_CHARACTERS)} · ${facts}`, style: "bold" },
      { text: row.question, isClose: true },
      { text: row.withheld ?? "", style: "italic", isClose: true },
    ];
    const button = buttonFor(`${at + 1}. ${row.question}`, { action: "show", tag: tagOf(row.id) });
    return { paragraphs, buttons: row.withheld ? [] : [[button]] };
  });
  return Array.from({ length: Math.ceil(entries.length / MESSAGE_ROWS) }).flatMap((_, at) => {
    const listed = entries.slice(at * MESSAGE_ROWS, (at + 1) * MESSAGE_ROWS);
    const messages = messagesOf(listed.flatMap(({ paragraphs }) => paragraphs));
    const buttons = listed.flatMap(({ buttons }) => buttons);
    return messages.map((message) => (message === messages.at(-1) ? { ...message, buttons } : message));
  });
}
