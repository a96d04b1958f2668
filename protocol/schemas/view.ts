import { z } from "zod";
import { WaitKind } from "./agent-wait.ts";
import { Answers } from "./answers.ts";

const hint = z.string().optional();

export const Actions = z
  .object({
    move: hint,
    turn: hint,
    select: hint,
    confirm: hint,
    clear: hint,
    note: hint,
    message: hint,
    explain: hint,
    filter: hint,
    save: hint,
    leave: hint,
    clearFilter: hint,
    stopExplaining: hint,
    decline: hint,
    later: hint,
    attach: hint,
    detach: hint,
  })
  .meta({ id: "Actions", description: "The kinds of intent that work right now, each with the word for its hint." });
export type Actions = z.infer<typeof Actions>;

export const Explanation = z.object({
  status: z.enum(["streaming", "done", "failed"]),
  request: z.string().describe("What the user asked. Empty for the trade-offs."),
  text: z.string().describe("Rich text, or the cause of a failure."),
});
export type Explanation = z.infer<typeof Explanation>;

const AttachedImage = z.object({ id: z.string(), name: z.string(), bytes: z.int() }).meta({ id: "AttachedImage" });

export const Row = z
  .object({
    id: z.int().describe("Names the row in a `focus` intent. A filter does not change it."),
    kind: z.enum(["option", "custom", "chat", "answer", "message"]).describe("The last two are Review's."),
    label: z.string(),
    number: z.int().optional().describe("Shown before the label. `id + 1`, or absent if a label starts with a digit."),
    selected: z.boolean().optional().describe("Absent on a row that has no mark. In Review: it is answered."),
    recommended: z.boolean().optional(),
    wantsNote: z.boolean().optional().describe("A catch-all with no note yet. Typing on it should start one."),
    description: z.string().optional().describe("With a line break it is a fixed block; without one it wraps."),
    effect: z.string().optional().describe("What submitting this option does."),
    text: z.string().optional().describe("Saved text. In Review: the answer."),
    note: z.string().optional(),
    warning: z.string().optional(),
    images: z.array(AttachedImage).optional().describe("In Review: those of this answer, or of the message."),
    preview: z.string().optional().describe("Rich text, code or a sketch."),
    explanation: Explanation.optional(),
    request: z.string().optional().describe("In `questions`: the draft of what to ask about this option."),
    actions: Actions.describe("Added to the view's while the cursor is here and no editor is open."),
  })
  .meta({ id: "Row" });
export type Row = z.infer<typeof Row>;

export const ListTyping = z
  .object({
    becomes: z.enum(["answer", "message", "filter", "nothing"]).describe("What a text is that names no option."),
    answerKeys: z.string().describe("Characters that are answers here, such as `n` for No, and so no shortcuts."),
    isYesOrNo: z.boolean().optional().describe("The options are a Yes and a No, which `y` and `n` name."),
  })
  .meta({ id: "ListTyping", description: "What typing at this list does." });
export type ListTyping = z.infer<typeof ListTyping>;

export const Editor = z.object({
  id: z.int().describe("Changes each time an editor opens."),
  field: z.enum(["custom", "note", "message", "explain", "filter"]),
  row: z.int().optional().describe("The id of the row that it belongs to."),
  label: z.string(),
  text: z.string().describe("The text to start from. Drafts are not echoed."),
  exactText: z.string().optional().describe("Where cleaning changed `text`: what was typed, as base64 of UTF-8."),
  placeholder: z.string().optional().describe("Show it while the editor is empty, in place of `label`."),
  secret: z.boolean().optional().describe("Mask the text, and keep it nowhere. `text` is always empty."),
  phrase: z.boolean().optional().describe("It holds what is typed at the list, and the cursor follows its text."),
  earlier: z.string().optional().describe("Text that the field had before this phrase, and that is saved above it."),
});
export type Editor = z.infer<typeof Editor>;

const LastTime = z
  .object({
    answer: z.string().describe("One line of plain text."),
    at: z.number().describe("Milliseconds since 1970."),
  })
  .meta({ id: "LastTime", description: "What the person last answered to this question in this folder." });
export type LastTime = z.infer<typeof LastTime>;

const asked = {
  title: z.string(),
  context: z.string().optional(),
  required: z.boolean(),
  reason: z.string().optional().describe("Why the recommended rows fit."),
  lastTime: LastTime.optional(),
  secret: z.boolean().optional().describe("The question asks for a secret, so repeat no text that is typed at it."),
  secretWarning: z.string().optional().describe("On a secret question whose answer a model will get and store."),
};

export const ShownQuestion = z
  .object({
    kind: z.enum(["single", "multi", "text"]),
    ...asked,
    placeholder: z.string().optional().describe("Of the box for the person's own text."),
    rows: z.array(Row).describe("The options, then the custom row and the chat row unless they are omitted."),
    none: z.boolean().optional().describe("Whether `none of them` is checked. Absent where it is not offered."),
    images: z.array(AttachedImage).optional(),
    missing: z.string().optional().describe("Why it keeps the questionnaire from being submitted."),
    actions: Actions.describe("Any of `clear` and `attach`."),
  })
  .meta({ id: "ShownQuestion", description: "One question as a submit would send it, with its drafts saved." });
export type ShownQuestion = z.infer<typeof ShownQuestion>;

export const View = z
  .object({
    asker: z.string().optional().describe("Who asks, when it is not the host itself."),
    folder: z.string().optional().describe("The asker's, for completing files. `.` is the host's own."),
    callTitle: z.string().optional().describe("One line, of the whole call."),
    callDescription: z.string().optional().describe("Of the whole call. Only on its first page."),
    background: z.string().optional().describe("The agent's last message, for a screen that lacks its transcript."),
    omit: z.array(z.string()).optional().describe("The `omit` of its `ask`, for text that is the screen's own."),
    waitKind: WaitKind.optional().describe("The agent has its own dialog or prompt, so `decline` only dismisses it."),
    readOnly: z.boolean().optional().describe("It can't be submitted. Its one row says where to answer."),
    waiting: z.int().describe("Questionnaires queued behind this one."),
    pending: z.boolean().optional().describe("Its asker has gone on, and takes the answers whenever they come."),
    countdown: z
      .object({
        seconds: z.int(),
        paused: z.boolean(),
        isDeadline: z.boolean().optional().describe("No input pauses or restarts it."),
      })
      .optional(),
    timeoutOutcome: z.string().optional().describe("With a countdown: what it will choose."),
    tabs: z.array(z.object({ kind: z.enum(["question", "review"]), label: z.string(), answered: z.boolean() })),
    page: z.int().describe("The index of the open tab."),
    kind: z.enum(["single", "multi", "text", "review"]),
    ...asked,
    images: z.array(AttachedImage).optional().describe("Attached where `attach` and `detach` would act now."),
    questions: z.array(ShownQuestion).optional().describe("With `showsAllQuestions`. The rest of the view is Review."),
    answers: Answers.optional().describe("With `editsAnswers`. The rest of the view then shows no answer."),
    typedElsewhere: z
      .string()
      .optional()
      .describe("With `questions`: another screen's text for the box being typed in."),
    rows: z.array(Row).describe("Never empty."),
    cursor: z.int().describe("An index into `rows`."),
    filter: z.string().optional(),
    typing: ListTyping.optional(),
    editor: Editor.optional(),
    message: z.string().optional().describe("The saved note to the assistant."),
    unsent: z.string().optional().describe("Names the typed text, on any page, that the result would leave out."),
    notice: z.string().optional().describe("Why the last intent did not go through."),
    noticeParts: z
      .array(z.union([z.string(), z.object({ action: z.string().describe("Name your key for this action here.") })]))
      .optional()
      .describe("Where `notice` names the default keys: the same text, with actions in their place."),
    actions: Actions,
  })
  .meta({ id: "View", description: "What to show. Its text holds no control character but line breaks and tabs." });
export type View = z.infer<typeof View>;

export const Patch = z
  .array(z.object({ op: z.enum(["add", "remove", "replace"]), path: z.string(), value: z.unknown().optional() }))
  .describe("RFC 6902.");
export type Patch = z.infer<typeof Patch>;
