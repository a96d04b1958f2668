// What the bot says in its own words. Pure.
import { cleanLine } from "../../../protocol/clean-text.ts";
import { askerIn, whatHappened } from "../../../protocol/result/summary.ts";
import { projectOf } from "../../../protocol/result/waiting-words.ts";
import type { Waiting } from "../../../protocol/schemas/waiting.ts";
import type { Outcome } from "./stored-threads.ts";
import type { Paragraph } from "./styled-text.ts";

export const SCREEN_NAME = "Telegram";

export const HINTS = {
  ownAnswer: "For an answer of your own, reply to this message.",
  type: "Reply to this message with your text.",
  replace: "Reply to this message to replace that text.",
  add: "To add a note for the agent, reply to this message.",
  correct: "To replace your answer, reply to this message.",
  countsAs: (label: string): string => `A reply to this message counts as “${label}”.`,
  inFile: "This is too long for a message. All of it is in the file below.",
};

export const FOOTERS = {
  chosen: (choice: string): string => `→ ${choice}`,
  text: "→ Your reply",
  photo: "→ Your photo",
  moved: "Continued below.",
  changed: "This step is out of date. The question continues below.",
  putOff: "Left for later. Send /list to bring it back.",
  stillOpen: "Left for later. You can still answer it here.",
};

export const SAYS = {
  help:
    "When an agent waits for you, its question comes here: tap an option, or reply to its message with text or a photo. " +
    "Only Submit sends your answer, unless the question says that it times out. /list shows who waits.",
  nobodyWaits: "Nobody is waiting for you.",
  noReply: "That answered nothing: send it as a reply to the question's message, which /list can bring up.",
  edited: "An edit changes no answer: send the new text as a reply to the question's latest message.",
  other: "Only text and photos can be used: send one as a reply to the question's message.",
  gone: "That question no longer waits here: /list shows the ones that do.",
  lateTap: "That button is out of date: use the question's latest message, or /list.",
  lateReply:
    "That was not used, because it replies to a message that is out of date. To change an earlier answer, first tap " +
    "Back or Change. /list shows what waits.",
  noSecret: "A secret can't be answered here. If you typed one, delete that message.",
  changed: "The question has changed since that message: check the new one, and answer there if yours is missing.",
  takesNoText: "That was not used, because this step takes no text: tap one of its buttons.",
  takesNoPhoto: "That photo was not used, because this step takes none.",
  badPhoto: (cause: string): string => `That photo was not used. ${cause}`,
  lateCaption: "The photo was attached without its caption: send that text as a reply to the latest message.",
  silent: "That question's agent does not reply: try again when it runs again.",
};

export const whoAsks = ({ asker, folder }: Pick<Waiting, "asker" | "folder">, others: Waiting[] = []): string => {
  const folders = others.map((other) => other.folder);
  return askerIn({ name: asker, cwd: projectOf(folder, folders) }) ?? "An agent";
};

/** A question by its row alone. */
export const summaryOf = (row: Pick<Waiting, "asker" | "folder" | "question">): Paragraph[] => [
  { text: `${whoAsks(row)} asks`, style: "bold" },
  { text: cleanLine(row.question), isClose: true },
];

const SENT_FROM_HERE: Partial<Record<NonNullable<Outcome["ending"]>, string>> = {
  submitted: "✓ Sent.",
  declined: "Declined. You agreed to nothing.",
  redirected: "✓ Sent. The agent replies in its own conversation.",
};

/** Nothing counts as sent until the asker has taken it. */
export function endingOf({ ending, answeredOn, delivery }: Outcome, isWait: boolean): string {
  if (!ending) return "This question no longer waits here.";
  if (ending === "auto") return "Auto mode answered the question.";
  if (ending === "interrupted" && isWait)
    return "No longer waiting. It was settled in the agent, or the agent has quit.";
  const fromHere = answeredOn === undefined || answeredOn === SCREEN_NAME ? SENT_FROM_HERE[ending] : undefined;
  const what = fromHere ?? whatHappened({ ending, answeredOn });
  if (ending === "declined") return fromHere && isWait ? "Dismissed. The agent goes on waiting in its terminal." : what;
  if (delivery === "notTaken") {
    const lost = "Not delivered: its asker did not take the answer. It is kept: see `ask-sidecar history --missed`.";
    return fromHere ? `⚠ ${lost}` : `⚠ ${what} ${lost}`;
  }
  return fromHere && delivery === "awaited" ? "Submitted. Your answers are on their way." : what;
}
