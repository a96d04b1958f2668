import { AFTER_DISMISSAL } from "../../protocol/answers/words.ts";
import { waitKindOf } from "../../protocol/call/queries.ts";
import { offers } from "../../protocol/omissions.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { choicesIn } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { IconName } from "../parts/icon.tsx";

/** The most characters that a list shows of a question or an answer. */
export const LINE_CHARACTERS = 200;

interface Look {
  icon: IconName;
  title: string;
  /** What happens next, for a person who ended the questionnaire on this page. */
  next?: string;
}

const LOOKS: Record<Details["ending"], Look> = {
  // The icon is not a tick, which would read as a Yes.
  submitted: { icon: "sent", title: "Answered" },
  declined: { icon: "close", title: "Declined", next: "You agreed to nothing." },
  redirected: { icon: "chat", title: "Would rather chat", next: "The agent replies in its own conversation." },
  timedOut: {
    icon: "clock",
    title: "Timed out",
    next: "Your answers so far were sent, and any others are marked as not yours.",
  },
  auto: { icon: "star", title: "Auto mode answered" },
  interrupted: {
    icon: "dash",
    title: "No longer waiting",
    next: "If its asker resumes it, it comes back with your answers.",
  },
  pending: {
    icon: "clock",
    title: "Left for later",
    next: "The agent goes on, and gets your answers when you send them.",
  },
};

/** For what an agent waits for in its own terminal. */
const LOOKS_OF_WAIT: Partial<typeof LOOKS> = {
  declined: { icon: "close", title: "Dismissed", next: AFTER_DISMISSAL },
  interrupted: {
    icon: "dash",
    title: "No longer waiting",
    next: "It was settled in the agent, or the agent has quit.",
  },
};

export const NOT_TAKEN: Look = { icon: "warning", title: "Not delivered" };

/** A questionnaire that left without an ending counts as interrupted. */
export function lookOf({
  ending = "interrupted",
  pending,
  questions = [],
}: Partial<Details> & { pending?: boolean }): Look {
  return (waitKindOf({ questions }) && LOOKS_OF_WAIT[ending]) ?? LOOKS[pending ? "pending" : ending];
}

/** The person's own answers that an ending holds for the asker. A Submit also holds those that they skipped. */
export function givenIn({ ending, questions, answers }: Details): string[] {
  if (ending === "submitted") return answers.map(choicesIn);
  return ending !== "interrupted" && offers(questions[0], "partial") ? answers.filter(isByUser).map(choicesIn) : [];
}
