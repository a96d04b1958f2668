// The screen's role: it shows questionnaires, and forwards what the person does.
import { z } from "zod";
import { LIMITS } from "../constants.ts";
import { Details } from "./details.ts";
import { FormDialog, FormReply, InputDialog, InputReply, SelectDialog, SelectReply } from "./dialog.ts";
import { Intent } from "./intent.ts";
import { PastQuestionnaire } from "./journal.ts";
import { Patch, View } from "./view.ts";
import { Closing, DesktopNotice, Waiting } from "./waiting.ts";

const id = z.string();
const revision = z.int();
const nothing = z.unknown();

export const Presenter = z.object({
  presents: z.enum(["view", "dialogs", "form", "nothing"]),
  multiPick: z.boolean().optional().describe("The host has a dialog that picks several items."),
  notePrompts: z.boolean().optional().describe("Offer a note after each selection in dialogs."),
  typesAtLists: z.boolean().optional().describe("Its lists take typed text, so `dialog/select` has `typing`."),
  fullPreviews: z.boolean().optional().describe("Dialogs have room for previews past 600 characters."),
  explains: z.boolean().optional().describe("The host answers `explain`."),
  attachesImages: z.boolean().optional().describe("The host can send `image/attach`, so the view offers that."),
  showsAllQuestions: z.boolean().optional().describe("The view is always Review, and has `questions` too."),
  editsAnswers: z.boolean().optional().describe("With `showsAllQuestions`: it draws the view's `answers` itself."),
  picksTexts: z.boolean().optional().describe("Its editor takes `move`, to pick among the texts of two screens."),
  masksSecrets: z.boolean().optional().describe("Its text box honours `secret`. Otherwise the dialog warns."),
  reportsVisibility: z
    .boolean()
    .optional()
    .describe("A countdown runs only after `collapse: false`, and no other intent ends its pause."),
  listsWaiting: z
    .boolean()
    .optional()
    .describe("The person can see all that waits, so it gets `waiting/changed`, and queued countdowns run."),
  listsPending: z
    .boolean()
    .optional()
    .describe("A host gets `waiting/changed`, offers `later`, and is shown a pending one only on `waiting/open`."),
  takesPushes: z
    .boolean()
    .optional()
    .describe("With `listsWaiting`: it is a target for pushes. It gets `waiting/push`, and its rows have `pushed`."),
  confirmsSubmit: z
    .boolean()
    .optional()
    .describe("Its dialogs end the questionnaire only by an item named `Submit`, and each has `step`."),
  relayed: z
    .object({ approvals: z.boolean().describe("The person chose to have approvals and plans here too.") })
    .optional()
    .describe("Somebody else's server can read this screen. What must not go there is `withheld` from it."),
  screenName: z.string().optional().describe("For `answeredOn`. By default, the client's name."),
});
export type Presenter = z.infer<typeof Presenter>;

/** What a screen adds to `initialize`. */
export const ScreenFields = Presenter.extend({
  screenId: z
    .string()
    .regex(/^[0-9A-Za-z-]{1,64}$/)
    .optional()
    .describe("On a screen socket: gets this screen its place back."),
});
export type ScreenFields = z.infer<typeof ScreenFields>;

export const requests = {
  "view/sync": { from: "host", params: z.object({ id }), result: z.object({ revision, view: View }) },
  intent: {
    from: "host",
    params: z.object({
      id,
      intent: Intent,
      sequence: z.int().optional().describe("Rises with each intent. One that was already applied is skipped."),
      late: z.boolean().optional().describe("With a `draft`: it was typed after its view was withdrawn. Keep it."),
      seen: revision.optional().describe("The newest revision that the person has had time to see."),
    }),
    result: nothing,
  },
  "image/attach": {
    from: "host",
    params: z.object({
      id,
      path: z.string().describe("Absolute. The file is copied, and may be deleted after the reply."),
      name: z.string().optional().describe("For the person. By default, the name of the file."),
      page: z.int().min(0).optional().describe("The question to attach it to. Review's is the note to the assistant."),
    }),
    result: nothing,
  },
  "journal/search": {
    from: "host",
    params: z.object({
      words: z.array(z.string()).describe("Each must occur, in any case."),
      limit: z.int().min(0),
      id: id.optional().describe("Only the questionnaire with this id."),
      endings: z
        .boolean()
        .optional()
        .describe("Add those that were missed. Sort by `endedAt`, and give that, `unsent`, `applied` and `awaited`."),
      missed: z
        .boolean()
        .optional()
        .describe("True gives only the missed ones, and implies `endings`. False leaves them out."),
      folder: z.string().optional().describe("Only those that were asked in this folder or below it."),
      since: z.number().optional().describe("Only those that were asked or ended since then, in milliseconds."),
    }),
    result: z.object({
      total: z.int().describe("Of all that match."),
      items: z.array(PastQuestionnaire).describe("The newest `limit`, newest first."),
    }),
  },
  "journal/dismiss": {
    from: "host",
    params: z.object({
      ids: z.array(id).max(LIMITS.dismissals).describe("They are no longer missed. Their text stays saved."),
    }),
    result: nothing,
  },
  "waiting/list": {
    from: "host",
    params: nothing,
    result: z.object({ items: z.array(Waiting).describe("Oldest first, the pending ones after the others.") }),
  },
  "waiting/open": {
    from: "host",
    params: z.object({ id: id.optional().describe("Absent to leave the open one, and open no other.") }),
    result: nothing,
  },
  "waiting/dismiss": {
    from: "host",
    params: z.object({
      id: id.describe("Of a reply or a read-only row. It is declined, unless it holds the person's text."),
    }),
    result: z.object({ whyNot: z.string().optional().describe("A sentence for the person, if the row stays.") }),
  },
  ping: { from: "host", params: nothing, result: nothing },
  "dialog/select": { from: "sidecar", params: SelectDialog, result: SelectReply },
  "dialog/input": { from: "sidecar", params: InputDialog, result: InputReply },
  "dialog/form": { from: "sidecar", params: FormDialog, result: FormReply },
} as const;

export const notifications = {
  "view/open": {
    from: "sidecar",
    params: z.object({ id, revision, view: View, sequence: z.int().describe("Of the last intent applied.") }),
  },
  "view/patch": { from: "sidecar", params: z.object({ id, revision, patch: Patch }) },
  "view/close": {
    from: "sidecar",
    params: Closing.extend({
      id,
      sentText: z.string().optional().describe("With `answeredOn`: what the result has for the open editor's field."),
      settledDraft: z
        .string()
        .optional()
        .describe("With `picksTexts`: that editor's last draft, if it was sent or replaced."),
    }),
  },
  attention: {
    from: "sidecar",
    params: Closing.extend({
      id,
      active: z.boolean(),
      label: z.string(),
      byRequest: z.boolean().optional().describe("It follows this screen's `waiting/open`, so it is no news."),
      notification: DesktopNotice.optional().describe("With `active`, where a desktop notification is due."),
    }),
  },
  "ask/ended": {
    from: "sidecar",
    params: z.object({
      details: Details.describe(
        "For a host, of an asker on the socket. For another screen, of what was open or timed out.",
      ),
      id: id.optional().describe("To another screen, as are the next three."),
      ...PastQuestionnaire.pick({ unsent: true, applied: true, awaited: true }).shape,
    }),
  },
  "journal/changed": {
    from: "sidecar",
    params: z.object({
      id,
      isTaken: z.boolean().optional().describe("Of a result that was `awaited`: whether its asker took it."),
    }),
  },
  "waiting/changed": {
    from: "sidecar",
    params: z.object({
      items: z.array(Waiting).describe("New or changed. The first notification has them all, even if that is none."),
      gone: z.array(Closing.extend({ id })),
    }),
  },
  "waiting/push": {
    from: "sidecar",
    params: DesktopNotice.extend({ ids: z.array(id).describe("Of the questionnaires that this push is about.") }),
  },
  "waiting/touch": {
    from: "host",
    params: z.object({
      holds: z.boolean().describe("Pauses every countdown until the next of these, or until the screen leaves."),
    }),
  },
  warning: {
    from: "sidecar",
    params: z.object({
      message: z.string(),
      isOver: z.boolean().optional().describe("Only to the web page: takes back the warning with this message."),
    }),
  },
} as const;
