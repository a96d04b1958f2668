import { LIMITS } from "../../protocol/constants.ts";
import { PREVIEWS } from "./previews.js";

const range = (length, make) => Array.from({ length }, (_, index) => make(index + 1));

function makeCall(questions, options, describe = () => ({})) {
  return {
    questions: range(questions, (question) => ({
      question: `Which approach fits part ${question} of the design?`,
      tab: `Part ${question}`,
      options: range(options, (option) => ({
        label: `Approach ${option}`,
        description: `Simple to build and to explain, but slower once table ${option} grows`,
        ...describe(question, option),
      })),
    })),
  };
}

/** The most that all three extensions accept and draw: four questions of four described options. */
export const USUAL = makeCall(4, 4);

/** As models write them: one question has previews. rpiv measures those of every question at each move. */
export const WITH_PREVIEWS = makeCall(4, 4, (question, option) =>
  question === 1 ? { preview: PREVIEWS[option - 1].text } : {},
);

export const TENFOLD = makeCall(16, 10);

const withDescriptionsOf = (length) =>
  makeCall(LIMITS.questions, LIMITS.options / LIMITS.questions, (question, option) => ({
    description: `Trade-off ${question}.${option} of many words. `.repeat(length).slice(0, length),
  }));
const room = LIMITS.callBytes - JSON.stringify(withDescriptionsOf(0)).length;
export const AT_THE_LIMITS = withDescriptionsOf(Math.floor(room / LIMITS.options));

const code = (option) => range(2000, (line) => `const line${line} = compute(${option}, "some argument");`).join("\n");
/** Each option of the first question has a preview of its own, so each move of the cursor shows another. */
export const LONG_PREVIEWS = makeCall(4, 4, (question, option) =>
  question === 1 ? { preview: `\`\`\`js\n${code(option)}\n\`\`\`` } : {},
);
