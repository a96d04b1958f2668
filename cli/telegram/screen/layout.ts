// One dialog as the messages that show it. Pure.
import { CUSTOM_LABEL } from "../../../protocol/call/labels.ts";
import { clip } from "../../../protocol/clean-text.ts";
import type { SelectDialog } from "../../../protocol/schemas/dialog.ts";
import type { Waiting } from "../../../protocol/schemas/waiting.ts";
import { hasDescriptionOnButton, isOption, isSubmit, PAGE_ITEMS } from "./buttons.ts";
import type { ChatDialog } from "./dialog-link.ts";
import { fileOf, messagesOf, type Paragraph, type StyledText, styled } from "./styled-text.ts";
import { HINTS } from "./words.ts";

/** More messages than this would bury the other questions, so the text goes into a file. */
const MOST_MESSAGES = 4;
/** A narrow phone cuts a button's label here. */
const SEEN_ON_BUTTON = 28;
/** A longer background is folded, so that the question stays in sight. */
const OPEN_BACKGROUND = 500;
const FOOTER_CHARACTERS = 300;
const FOOTER_ENTITIES = 15;

/** `leading` and `file` are sent first, and only `last` has buttons. */
export interface Post {
  leading: StyledText[];
  file?: string;
  last: StyledText;
}

const paragraphOf = (text: string | undefined, more?: Omit<Paragraph, "text">): Paragraph[] =>
  text ? [{ text, ...more }] : [];

function itemParagraphs(dialog: SelectDialog, isRepeat: boolean): Paragraph[] {
  // Beside Submit, the body already says all that the descriptions do.
  const isSummary = dialog.items.some(isSubmit);
  const items = dialog.items.map((item) => {
    const isKnown = isSummary || hasDescriptionOnButton(dialog, item) || (isRepeat && isOption(item));
    return isKnown ? { ...item, description: undefined, preview: undefined } : item;
  });
  // The hint has the label of the item for an own answer.
  const isCut = ({ label }: { label: string }, at: number): boolean =>
    label.length > SEEN_ON_BUTTON && (isSummary || at !== dialog.typing?.ownAnswer);
  const told = items.filter((item, at) => item.description || item.preview || isCut(item, at));
  // A list that left out some options would look whole.
  const listsOptions = told.some(isOption) || items.filter(isOption).length > PAGE_ITEMS;
  const listed = items.filter((item) => told.includes(item) || (listsOptions && isOption(item)));
  return listed.flatMap(({ label, description, preview }, at) => {
    const before = listed[at - 1];
    const isBare = !(description || preview);
    return [
      {
        text: dialog.typing?.toggles ? label.replace(/^\[[ x]\] /, "") : label,
        style: isBare ? undefined : "bold",
        isClose: isBare && before && !(before.description || before.preview),
      },
      ...paragraphOf(description, { isClose: true }),
      ...paragraphOf(preview, { style: "pre", isClose: true }),
    ];
  });
}

function hintOf(dialog: ChatDialog, { kind }: Pick<Waiting, "kind">): string | undefined {
  if (!("items" in dialog)) return dialog.value ? HINTS.replace : HINTS.type;
  const own = dialog.items[dialog.typing?.ownAnswer ?? -1];
  if (!own) return undefined;
  if (dialog.typing?.adds) return HINTS.add;
  // Text would turn an approval into a denial, which is no correction.
  if (dialog.items.some(isSubmit)) return kind === "approval" || kind === "plan" ? undefined : HINTS.correct;
  if (own.label !== CUSTOM_LABEL) return HINTS.countsAs(own.label);
  if (own.selected) return HINTS.replace;
  return dialog.items.some(isOption) ? HINTS.ownAnswer : HINTS.type;
}

/** With `isRepeat`, the message above has this question, so its background and its options' details are left out. */
export function layOut(dialog: ChatDialog, { kind }: Pick<Waiting, "kind">, isRepeat = false): Post {
  const { background = "", body } = dialog;
  const title: Paragraph = { text: dialog.title, style: "bold" };
  const hint = paragraphOf(hintOf(dialog, { kind }), { style: "italic" });
  const isFolded = background.length > OPEN_BACKGROUND && kind !== "reply";
  const content = [
    title,
    ...paragraphOf(isRepeat ? "" : background, { style: isFolded ? "expandable_blockquote" : "blockquote" }),
    // In a command, every space counts.
    ...paragraphOf(
      body,
      kind === "approval" && "typing" in dialog && !dialog.items.some(isSubmit) ? { style: "pre" } : {},
    ),
    ...("items" in dialog
      ? itemParagraphs(dialog, isRepeat)
      : [...paragraphOf(dialog.placeholder), ...paragraphOf(dialog.value, { style: "blockquote" })]),
  ];
  const [whole, next] = messagesOf([...content, ...hint]);
  if (whole && !next) return { leading: [], last: whole };
  const leading = messagesOf(content);
  const last = styled(title, ...hint);
  if (leading.length <= MOST_MESSAGES) return { leading, last };
  return { leading: [styled(title, { text: HINTS.inFile, style: "italic" })], file: fileOf(content), last };
}

/** The message as it stays in the chat: the footer takes the place of the hint on how to answer. */
export function withFooter({ text, entities }: StyledText, footer: string): StyledText {
  const hint = entities.findLast(({ type, offset, length }) => type === "italic" && offset + length === text.length);
  const kept = hint ? text.slice(0, hint.offset) : text && `${text}\n\n`;
  const added = styled({ text: clip(footer, FOOTER_CHARACTERS), style: "bold" });
  const moved = added.entities
    .slice(0, FOOTER_ENTITIES)
    .map((entity) => ({ ...entity, offset: kept.length + entity.offset }));
  return { text: kept + added.text, entities: [...entities.filter(({ offset }) => offset < kept.length), ...moved] };
}
