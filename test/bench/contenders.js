import { join } from "node:path";
import { askUser, callTool } from "../support/model.js";
import { NEW } from "../support/pi.js";
import { ROOT } from "../support/scratch.js";

/** Each has the extensions to load, and the step by which the model makes our call in its spelling. */
export const CONTENDERS = {
  bare: { extensions: [] },
  example: {
    extensions: [join(NEW.folder, "examples/extensions/questionnaire.ts")],
    step: ({ questions }) =>
      callTool("questionnaire", {
        questions: questions.map(({ question, tab, options }) => ({
          id: tab,
          label: tab,
          prompt: question,
          options: options.map((option) => ({ ...option, value: option.label })),
        })),
      }),
  },
  rpiv: {
    extensions: [join(ROOT, "node_modules/@juicesharp/rpiv-ask-user-question")],
    step: ({ questions }) =>
      callTool("ask_user_question", {
        questions: questions.map(({ question, tab, options }) => ({ question, header: tab, options })),
      }),
  },
  ours: { extensions: [ROOT], step: askUser },
};
