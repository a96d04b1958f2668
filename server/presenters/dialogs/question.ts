// The dialogs of one question.
import { cleanLine, clip } from "../../../protocol/clean-text.ts";
import { CHAT_LABEL, CUSTOM_LABEL } from "../../../protocol/rows.ts";
import type { Step } from "../../questionnaire/reduce.ts";
import { customRow, isTextQuestion, pageCount, reviewPage } from "../../questionnaire/state.ts";
import type { Slot } from "../../questionnaire/state-schema.ts";
import { cleanOptional, slotLabel } from "../../questionnaire/wording.ts";
import { type AtQuestion, aboutQuestion, heading, type Item, listed, optionItems } from "../dialog-text.ts";
import { readTypedChoices } from "../typed-choices.ts";
import { type Choice, DECLINE, go, LIST, type Move, menu, type Prompt, take, textBox } from "./prompt.ts";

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

export function questionList(at: AtQuestion, active = at.reply.selected[0] ?? at.reply.cursor): Prompt {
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

export function multiPick(at: AtQuestion): Prompt {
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

export function typedPick(at: AtQuestion): Prompt {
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

export function customBox(at: AtQuestion, from: "list" | "pick"): Prompt {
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

export function noteBox(at: AtQuestion, [row = 0, ...rest]: number[]): Prompt {
  const slot: Slot = { field: "note", page: at.page, row };
  const top = heading(at, `${slotLabel(at.questionnaire, slot)} (optional)`, []);
  return textBox(at, slot, top, (_, steps) => finish(at, rest, ...steps));
}
