const OF_CALL_OR_QUESTION = {
  // The call
  wrapper: ["arguments", "parameters", "input", "args", "properties"],
  questions: ["questions"],
  timeoutSeconds: ["timeoutSeconds"],
  requiresHuman: ["requiresHuman"],
  wait: ["wait", "blocking"],
  noWait: ["async", "nonBlocking"],
  callTitle: ["title", "heading", "header"],
  callDescription: ["description", "context", "message", "intro"],

  // A question. What `header`, `prompt` and `title` mean depends on their neighbours.
  question: ["question"],
  header: ["header"],
  prompt: ["prompt"],
  lastResortQuestion: ["questionText", "text"],
  title: ["title"],
  tab: ["tab"],
  lastResortTab: ["label"],
  id: ["id"],
  context: ["context", "message", "description", "preview"],
  type: ["type"],
  selectionMode: ["selectionMode", "selectionType", "selectMode"],
  inputType: ["inputType", "format"],
  secret: ["secret", "isSecret", "sensitive", "isSensitive", "password", "isPassword", "masked", "isMasked", "mask"],
  placeholder: ["placeholder", "placeholderText", "inputPlaceholder"],
  options: ["options", "follow_up", "choices", "suggestions"],
  multiSelect: ["multiSelect", "multi", "multiple", "allowMultiple", "multipleSelect", "isMultiSelect"],
  allowSkip: ["allowSkip"],
  required: ["required"],
  recommendation: ["recommended", "recommendation", "recommendedIndex", "recommendedOption"],
  reason: ["reason", "recommendationReason"],
} as const;

/** Every name that a field goes by, the preferred one first. Case, `_` and `-` in a name do not matter. */
export const SPELLINGS = {
  ...OF_CALL_OR_QUESTION,

  // A recommendation
  optionIndices: ["optionIndices", "optionIndex", "indices", "index", "option", "label"],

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

/** What a question's `type`, `selectionMode` or `inputType` may say. Any other word changes nothing. */
export const TYPES = {
  multi: ["multi", "multiSelect", "multiple", "multipleSelect", "checkbox", "checkboxes"],
  text: ["text", "freeText"],
  yesno: ["yesno", "confirm", "boolean"],
  secret: ["secret", "password"],
} as const;

export const folded = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");

/** The folded names of the fields of a call and of a question. */
export const OUTER_NAMES = new Set(Object.values(OF_CALL_OR_QUESTION).flat().map(folded));

/** Folded ahead, since a large call looks names up tens of thousands of times. */
export const FOLDED = new Map<string, string>(
  Object.values(SPELLINGS).flatMap((names) => names.map((name) => [name, folded(name)] as const)),
);
