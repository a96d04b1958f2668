const string = (description?: string) => ({ type: "string", ...(description && { description }) });
const boolean = (description?: string) => ({ type: "boolean", ...(description && { description }) });

/**
 * The tool as the model sees it. Every request pays for every character, and some provider rejects each JSON Schema
 * keyword that is not used here, so the limits live in the reader of calls.
 */
export const TOOL = {
  name: "ask_user",
  description:
    "Ask the user to decide what you can't look up or safely assume. Batch 1-4 questions. " +
    'Never add "Other": free text is built in. Recommend, with a reason. ' +
    "In the result, `message` outranks the answers; `timedOut` is not the user's choice; `cancelled` is not consent.",
  inputSchema: {
    type: "object",
    required: ["questions"],
    properties: {
      questions: {
        type: "array",
        items: {
          type: "object",
          required: ["question", "tab"],
          properties: {
            question: string(),
            tab: string("Short name, user's language"),
            context: string(),
            options: {
              type: "array",
              description: "2-6; omit for free text",
              items: {
                type: "object",
                required: ["label"],
                properties: {
                  label: string(),
                  description: string("Trade-off"),
                  preview: string("Markdown, code or sketch, if needed"),
                  recommended: boolean(),
                  action: {
                    type: "object",
                    properties: { type: { type: "string", enum: ["mode-switch"] }, mode: string() },
                  },
                },
              },
            },
            multiSelect: boolean(),
            allowSkip: boolean("Default true"),
            reason: string("Why recommended"),
          },
        },
      },
      timeoutSeconds: { type: "number" },
      requiresHuman: boolean("Only a person may answer"),
      wait: boolean("false if other work can go on"),
    },
  },
};

export const guidance = (toolName: string): string => `To offer choices, call ${toolName}; don't list them in prose.`;

export const autoGuidance = (toolName: string): string =>
  `Auto mode is on: ${toolName} returns your own recommendations, unseen by the user. Give every question options, ` +
  "a recommended one and a reason. Set requiresHuman when only a person may decide.";

/** Asks a model to turn a reply in prose into a call. */
export const extractionPrompt = (reply: string): string =>
  [
    "Turn the questions that this message puts to the user into a questionnaire, in the message's language.",
    'Give options only where it names or clearly implies them, and never an "Other". Invent no question.',
    `Reply with JSON alone, by this schema: ${JSON.stringify(TOOL.inputSchema)}`,
    'If it asks the user nothing, reply {"questions":[]}.',
    `<message>\n${reply}\n</message>`,
  ].join("\n");
