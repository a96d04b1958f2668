/** Every name that a field goes by, the preferred one first. Case, `_` and `-` in a name do not matter. */
export const SPELLINGS = {
  // The call
  wrapper: ["arguments", "parameters", "input", "args", "properties"],
  questions: ["questions"],
  timeoutSeconds: ["timeoutSeconds"],
  requiresHuman: ["requiresHuman"],

  // A question. What `header` and `prompt` mean depends on their neighbours.
  question: ["question"],
  header: ["header"],
  prompt: ["prompt"],
  lastResortQuestion: ["questionText", "text", "title"],
  tab: ["tab"],
  lastResortTab: ["label", "id"],
  id: ["id"],
  context: ["context", "message", "description", "preview"],
  type: ["type"],
  options: ["options", "follow_up", "choices", "suggestions"],
  multiSelect: ["multiSelect", "multi", "multiple", "allowMultiple", "multipleSelect", "isMultiSelect"],
  allowSkip: ["allowSkip"],
  required: ["required"],
  recommendation: ["recommended", "recommendation", "recommendedIndex", "recommendedOption"],
  optionIndices: ["optionIndices", "optionIndex", "indices", "index", "option", "label"],
  reason: ["reason", "recommendationReason"],

  // An option
  label: ["label", "title", "text", "name", "option", "value"],
  description: ["description", "desc", "detail"],
  preview: ["preview", "markdown"],
  recommended: ["recommended", "isRecommended"],
  value: ["value"],
  action: ["action"],
  mode: ["mode"],
} as const;
export type Meaning = keyof typeof SPELLINGS;

/** What a question's `type` may say. Any other type changes nothing. */
export const TYPES = {
  multi: ["multi", "multiSelect", "multiple", "checkbox", "checkboxes"],
  text: ["text", "freeText"],
  yesno: ["yesno", "confirm", "boolean"],
} as const;

export const folded = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
