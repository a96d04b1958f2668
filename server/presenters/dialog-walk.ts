// Which dialog comes next, and what its reply means. Pure.
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { CHAT_LABEL, CUSTOM_LABEL } from "../../protocol/rows.ts";
import type { InputDialog, SelectDialog } from "../../protocol/schemas/dialog.ts";
import { savedText, textIn } from "../questionnaire/choices.ts";
import type { Step } from "../questionnaire/reduce.ts";
import { reviewRows } from "../questionnaire/rows.ts";
import {
  customRow,
  isTextQuestion,
  MESSAGE_SLOT,
  type Page,
  pageAt,
  pageCount,
  pagesOf,
  reviewPage,
} from "../questionnaire/state.ts";
import type { Slot } from "../questionnaire/state-schema.ts";
import { cleanOptional, shortTab, slotLabel } from "../questionnaire/wording.ts";
import {
  aboutQuestion,
  heading,
  type Item,
  listed,
  optionItems,
  type Situation,
  withDistinctLabels,
} from "./dialog-text.ts";
import { readTypedChoices } from "./typed-choices.ts";

export type Place =
  /** The first dialog of whichever page is open. */
  | { kind: "page" }
  | { kind: "list"; active?: number }
  /** `from` says where a multi-select goes on: back to its list, or to the next question. */
  | { kind: "custom"; from: "list" | "pick" }
  /** Offers a note on each of these rows, then advances. */
  | { kind: "notes"; rows: number[] }
  /** One text box from Review. */
  | { kind: "text"; slot: Slot };

export interface Move {
  steps: Step[];
  next: Place;
}

/** `read` gets undefined for a dismissal. */
type Prompt =
  | { kind: "select"; dialog: SelectDialog; read(indices: number[] | undefined): Move }
  | { kind: "input"; dialog: InputDialog; read(text: string | undefined): Move };

type Choice = Item & { move: Move };
type AtQuestion = Situation & Page & { page: number };

const LIST: Place = { kind: "list" };
const go = (next: Place, ...steps: Step[]): Move => ({ steps, next });
const take = (...steps: Step[]): Move => go({ kind: "page" }, ...steps);
const DECLINE = take({ kind: "end", ending: "declined" });

function menu(top: Pick<SelectDialog, "title" | "body">, choices: Choice[], active: number): Prompt {
  const items = withDistinctLabels(choices.map(({ move: _, ...item }) => item));
  return {
    kind: "select",
    dialog: { ...top, items, active },
    read: (indices) => choices[indices?.[0] ?? -1]?.move ?? DECLINE,
  };
}

/** After these steps the question is answered with `rows`: on to their notes, if the host wants them, and advance. */
function finish({ question, abilities }: AtQuestion, rows: number[], ...steps: Step[]): Move {
  const noted = abilities.notePrompts ? rows.filter((row) => row < customRow(question)) : [];
  return noted.length > 0 ? go({ kind: "notes", rows: noted }, ...steps) : take(...steps, { kind: "advance" });
}

const customSlot = ({ page, question }: AtQuestion): Slot => ({ field: "custom", page, row: customRow(question) });

const customItem = ({ question, reply }: AtQuestion): Item => ({
  label: CUSTOM_LABEL,
  description: cleanOptional(clip(reply.custom, 200)),
  selected: reply.selected.includes(customRow(question)) || undefined,
});

function optionChoices(at: AtQuestion): Choice[] {
  const { page, question, reply, abilities } = at;
  return optionItems(question, reply.selected, abilities).map((item, row) => {
    if (!question.multiSelect) return { ...item, move: finish(at, [row], { kind: "choose", page, rows: [row] }) };
    const rows = item.selected ? reply.selected.filter((other) => other !== row) : [...reply.selected, row];
    const move = go({ kind: "list", active: row }, { kind: "choose", page, rows });
    return { ...item, label: `${item.selected ? "[x]" : "[ ]"} ${item.label}`, move };
  });
}

function done(at: AtQuestion): Choice {
  const { page, question, reply } = at;
  if (reply.selected.length > 0) return { label: "Done", move: finish(at, reply.selected) };
  const steps: Step[] = [{ kind: "chooseNone", page }, { kind: "advance" }];
  if (question.allowSkip) return { label: "Done", description: "None of them", move: take(...steps) };
  return { label: "Done", description: "Check at least one first", move: go(LIST, ...steps) };
}

function questionList(at: AtQuestion, active = at.reply.selected[0] ?? at.reply.cursor): Prompt {
  const { page, question, questionnaire } = at;
  const back = questionnaire.state.revising ? reviewPage(questionnaire.call) : page - 1;
  const choices: (Choice | false)[] = [
    ...optionChoices(at),
    { ...customItem(at), move: go({ kind: "custom", from: "list" }) },
    question.multiSelect && done(at),
    { label: CHAT_LABEL, move: take({ kind: "end", ending: "redirected" }) },
    back >= 0 && { label: "Back", move: take({ kind: "visit", page: back }) },
    question.allowSkip && { label: "Skip", move: take({ kind: "choose", page, rows: [] }, { kind: "advance" }) },
  ];
  const offered = choices.filter((choice) => choice !== false);
  return menu(heading(at, question.question, aboutQuestion(question)), offered, Math.min(active, customRow(question)));
}

function multiPick(at: AtQuestion): Prompt {
  const { page, question, reply, abilities } = at;
  const items = [...optionItems(question, reply.selected, abilities), customItem(at)];
  const active = Math.min(reply.cursor, customRow(question));
  return {
    kind: "select",
    dialog: { ...heading(at, question.question, aboutQuestion(question)), items, active, many: true },
    read(rows) {
      if (!rows) return DECLINE;
      const step: Step = { kind: "choose", page, rows };
      if (rows.includes(customRow(question))) return go({ kind: "custom", from: "pick" }, step);
      return rows.length > 0
        ? finish(
            at,
            [...new Set(rows)].sort((a, b) => a - b),
            step,
          )
        : go(LIST, step);
    },
  };
}

function typedPick(at: AtQuestion): Prompt {
  const { page, question, abilities } = at;
  const options = listed(optionItems(question, [], abilities));
  const how = "Type numbers or labels, or your own answer. Leave it empty for a list.";
  const labels = question.options.map(({ label }) => cleanLine(label));
  return {
    kind: "input",
    dialog: {
      ...heading(at, question.question, [...aboutQuestion(question), options, how]),
      placeholder: labels.length > 1 ? "1, 2" : "1",
    },
    read(text) {
      if (!text?.trim()) return go(LIST);
      const { indices, custom } = readTypedChoices(text, labels);
      const steps: Step[] = [{ kind: "choose", page, rows: indices }];
      if (custom) steps.push({ kind: "write", slot: customSlot(at), text: custom });
      return indices.length > 0 || custom ? finish(at, indices, ...steps) : go(LIST);
    },
  };
}

function textBox(
  situation: Situation,
  slot: Slot,
  top: Pick<InputDialog, "title" | "body">,
  then: (text: string | undefined, steps: Step[]) => Move,
): Prompt {
  return {
    kind: "input",
    dialog: { ...top, value: cleanOptional(textIn(situation.questionnaire, slot)) },
    read: (text) => then(text, text === undefined ? [] : [{ kind: "write", slot, text }]),
  };
}

function customBox(at: AtQuestion, from: "list" | "pick"): Prompt {
  const { question, reply, questionnaire } = at;
  return textBox(at, customSlot(at), heading(at, question.question, [question.context]), (text, steps) => {
    if (text?.trim()) {
      if (question.multiSelect && from === "list") return go({ kind: "list", active: customRow(question) }, ...steps);
      return finish(at, question.multiSelect ? reply.selected : [], ...steps);
    }
    const skips = text !== undefined && isTextQuestion(question) && pageCount(questionnaire.call) > 1;
    return skips ? take(...steps, { kind: "advance" }) : go(LIST, ...steps);
  });
}

function noteBox(at: AtQuestion, [row = 0, ...rest]: number[]): Prompt {
  const slot: Slot = { field: "note", page: at.page, row };
  const top = heading(at, `${slotLabel(at.questionnaire, slot)} (optional)`, []);
  return textBox(at, slot, top, (_, steps) => finish(at, rest, ...steps));
}

function review(situation: Situation): Prompt {
  const { questionnaire } = situation;
  const rows = reviewRows(questionnaire);
  const brief = (text: string | undefined): string | undefined => (text ? clip(cleanLine(text), 200) : undefined);
  const textChoice = (slot: Slot, suffix = ""): Choice => ({
    label: `${slotLabel(questionnaire, slot)}${suffix}`,
    description: brief(savedText(questionnaire, slot)),
    move: go({ kind: "text", slot }),
  });
  const pages = pagesOf(questionnaire);
  const changes = pages.map(
    ({ question }, page): Choice => ({
      label: `Change ${shortTab(question)}`,
      description: brief(rows[page]?.text ?? rows[page]?.warning),
      move: take({ kind: "visit", page, revising: true }),
    }),
  );
  const notes = pages.flatMap(({ question, reply }, page) =>
    reply.selected.map((row) => textChoice({ field: "note", page, row }, ` (${shortTab(question)})`)),
  );
  const answers = rows.flatMap(({ label, text, warning, note, effect }) =>
    text || warning
      ? [`${label}: ${text ?? warning}${effect ? ` (${effect})` : ""}${note ? `\n  ✎ ${note}` : ""}`]
      : [],
  );
  const choices = [
    { label: "Submit", move: take({ kind: "advance" }) },
    ...changes,
    ...notes,
    textChoice(MESSAGE_SLOT),
  ];
  return menu(heading(situation, "Review your answers", [answers.join("\n")]), choices, 0);
}

export function promptAt({ questionnaire, surroundings, abilities }: Situation, place: Place): Prompt {
  const situation = { questionnaire, surroundings, abilities };
  if (place.kind === "text") {
    const top = heading(situation, slotLabel(questionnaire, place.slot), []);
    return textBox(situation, place.slot, top, (_, steps) => take(...steps));
  }
  const page = pageAt(questionnaire);
  if (!page) return review(situation);
  const at = { ...situation, ...page, page: questionnaire.state.page };
  switch (place.kind) {
    case "list":
      return questionList(at, place.active);
    case "custom":
      return customBox(at, place.from);
    case "notes":
      return noteBox(at, place.rows);
    case "page":
      if (isTextQuestion(page.question)) return customBox(at, "list");
      if (page.question.multiSelect && abilities.multiPick) return multiPick(at);
      // Typing again would replace an earlier answer that the text box can't show; the list shows it.
      return page.question.multiSelect && page.reply.selected.length === 0 ? typedPick(at) : questionList(at);
  }
}
