// The questions of an agent's built-in tool as a call of ours, with every question and option in its place. Pure.
import { bareLabel, saysRecommended } from "../../../protocol/call/labels.ts";
import { readCall } from "../../../protocol/call/read-call.ts";

export interface OwnOption {
  label: string;
  description?: string;
  preview?: string;
}

export interface OwnQuestion {
  question: string;
  header?: string;
  options: OwnOption[];
  multiSelect?: boolean;
  secret?: boolean;
}

/**
 * Rewords a label so that it differs from the built-in rows and the other options. It loses the mark "(Recommended)",
 * which only one option may have.
 */
const distinctLabel = (label: string, index: number): string =>
  `${bareLabel(label)} (option ${index + 1}${saysRecommended(label) ? ", recommended" : ""})`.trim();

function callWith(questions: OwnQuestion[], refusedPaths: string[]): object {
  return {
    asWritten: true,
    requiresHuman: true,
    questions: questions.map(({ question, header, multiSelect, options, secret }, at) => ({
      question,
      tab: header,
      multiSelect,
      secret,
      options: options.map(({ label, description, preview }, index) => {
        const isRefused =
          refusedPaths.includes(`questions[${at}].options[${index}]`) ||
          (refusedPaths.includes(`questions[${at}]`) && saysRecommended(label));
        return { label: isRefused ? distinctLabel(label, index) : label, description, preview };
      }),
    })),
  };
}

/**
 * An agent allows labels that we refuse, such as "Other". A refusal would never reach its model, so those labels are
 * reworded.
 */
export function callOf(questions: OwnQuestion[]): object {
  const reading = readCall(callWith(questions, []));
  return callWith(questions, reading.kind === "refused" ? reading.problems.map(({ path }) => path) : []);
}
