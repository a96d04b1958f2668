// A person's answers as the texts that an agent's built-in tool takes. Pure.
import type { Answer, Details, Image } from "../../../protocol/schemas/details.ts";
import type { OwnQuestion } from "./call.ts";

interface Choice {
  text: string;
  note: string | undefined;
}

/** Looks up the agent's labels by position, since our screens may have reworded a label. */
function choicesIn({ options, custom, customNote }: Answer, question: OwnQuestion): Choice[] {
  const chosen = options.map(({ number, label, note }) => ({
    text: question.options[number - 1]?.label ?? label,
    note,
  }));
  return custom || customNote ? [...chosen, { text: custom ?? "", note: customNote }] : chosen;
}

/** Quotes an item of a multi-select as Claude Code's own dialog does. */
const listItem = (text: string): string => (/, |"/.test(text) ? JSON.stringify(text) : text);

export const imageLines = (images: Image[] = []): string[] => images.map(({ path }) => `Attached image: ${path}`);

export function entryFor(answer: Answer, question: OwnQuestion): { answer: string; notes: string[] } {
  const choices = choicesIn(answer, question);
  const texts = choices.map(({ text }) => text).filter(Boolean);
  const notes = choices.flatMap(({ text, note }) => {
    if (note === undefined) return [];
    return choices.length > 1 ? `On ${JSON.stringify(text)}: ${note}` : note;
  });
  // An agent may tell its model nothing of a question that has neither an answer nor a note.
  if (answer.kind === "skipped") notes.push("The user skipped this question.");
  if (answer.kind === "multi" && choices.length === 0) notes.push("The user chose none of the options.");
  return {
    answer: (question.multiSelect ? texts.map(listItem) : texts).join(", "),
    notes: [...notes, ...imageLines(answer.images)],
  };
}

/** No agent has a field for a note to the assistant, so it follows the notes of the last question. */
export function closingNotes({ message, images }: Details): string[] {
  const lines = [...(message ? [message] : []), ...imageLines(images)];
  return lines.length > 0 ? [`On the questions as a whole: ${lines.join("\n")}`] : [];
}
