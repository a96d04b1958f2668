// The schemas run only in the build, which turns them into JSON Schema and ajv validators.
// Everything else imports their types alone.
import { z } from "zod";
import { Origin, Start } from "./call.ts";
import { AskResult, Details } from "./details.ts";
import { FormDialog, FormReply, InputDialog, InputReply, SelectDialog, SelectReply } from "./dialog.ts";
import { Intent } from "./intent.ts";
import { JournalItem, PastQuestionnaire } from "./journal.ts";
import { Patch, View } from "./view.ts";
import { Closing, DesktopNotice, Waiting } from "./waiting.ts";

const id = z.string();
const revision = z.int();
const key = z.string().max(4096);
const origin = z.union([Origin, z.string().describe("Short for `{name}`.")]).optional();
const nothing = z.unknown();
const Configuration = z.object({ auto: z.boolean(), timeouts: z.boolean() });
export type Configuration = z.infer<typeof Configuration>;

const Presenter = z.object({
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
  screenName: z.string().optional().describe("For `answeredOn`. By default, the client's name."),
});
export type Presenter = z.infer<typeof Presenter>;

export const requests = {
  initialize: {
    from: "host",
    params: Presenter.extend({
      protocolVersion: z.number(),
      client: z.object({ name: z.string() }),
      socket: z.string().optional().describe("Listen here. A host that restarts its sidecar passes the old path."),
      showing: id.optional().describe("After a restart: the questionnaire still on screen, which keeps its place."),
      screenId: z
        .string()
        .regex(/^[0-9A-Za-z-]{1,64}$/)
        .optional()
        .describe("On a screen socket: gets this screen its place back. From a host: the screen that leaves with it."),
      share: z.boolean().optional().describe("False keeps this host's questionnaires off every other screen."),
      waitsForScreens: z
        .boolean()
        .optional()
        .describe("With `presents: nothing`: asks are taken all the same, and wait for a screen to open them."),
      waitsForSocket: z.boolean().optional().describe("If another sidecar has `socket`, take it when that one goes."),
      mayRestart: z.boolean().optional().describe("When this host quits, askers on its socket are left to retry."),
    }),
    result: z.object({
      protocolVersion: z.int(),
      server: z.object({ name: z.string(), version: z.string() }),
      tool: z.object({ name: z.string(), description: z.string(), inputSchema: z.record(z.string(), z.unknown()) }),
      socket: z.string().optional(),
      screenSocket: z.string().optional().describe("Where screens attach, for a host with `waitsForScreens`."),
      mayRestart: z
        .boolean()
        .optional()
        .describe("To an asker: its host does, so retry for ten seconds and not three."),
      auto: z.boolean(),
      now: z.number().optional().describe("Only to the web page: the server's clock, in milliseconds since 1970."),
      keyTimes: z
        .record(z.string(), z.number())
        .optional()
        .describe("Milliseconds, for a host that tells held and early keys by their timing."),
      features: z
        .array(z.string())
        .optional()
        .describe(
          "What it can do that an older sidecar can't: `images`, `secrets`, `screens`, `history`, `later`, `omit`, `draftsOnly`.",
        ),
    }),
  },
  configure: {
    from: "host",
    params: Configuration.partial().extend({
      presenter: Presenter.optional().describe("Replaces what `initialize` said. An open questionnaire moves over."),
    }),
    result: Configuration.extend({
      socket: z.string().optional().describe("Where the sidecar listens, in the reply to a `presenter` that presents."),
    }),
  },
  ask: {
    from: "host",
    params: z.object({
      arguments: z.unknown().optional().describe("The model's call, untouched."),
      key: key.optional().describe("Saves the questionnaire, so that asking again resumes it."),
      reopen: z.boolean().optional(),
      byPerson: z.boolean().optional().describe("The person opened it, so nobody is notified. `reopen` implies it."),
      takesLateAnswer: z
        .boolean()
        .optional()
        .describe("With a `key`: the asker can go on after `ask/pending`, and still hand over the result."),
      pending: z.boolean().optional().describe("With `takesLateAnswer`: it has had `ask/pending` for this before."),
      joins: key.optional().describe("Of a pending ask. If it has the same questions, this one shares it."),
      startsFrom: key.optional().describe("Of an ask that ended in a chat. The same questions get its answers."),
      readByModel: z
        .boolean()
        .optional()
        .describe("False when no model gets the result, so a secret needs no warning."),
      draftsOnly: z
        .boolean()
        .optional()
        .describe("With a `key`: a result that was never delivered is not returned. Its answers come back as drafts."),
      omit: z
        .array(z.string())
        .optional()
        .describe(
          "What the asker can't use, so that no screen offers it: `chat`, `custom`, `note`, `message`, `explain`, `attach`, `partial`.",
        ),
      start: z.array(Start).optional().describe("By question. A questionnaire that is resumed keeps its own state."),
      deadline: z
        .number()
        .optional()
        .describe("When it times out, in milliseconds since 1970. Nothing pauses or restarts this countdown."),
      origin,
      shownAs: Origin.optional().describe("Names the asker in lists and on other screens. It is no part of the key."),
      background: z.string().optional().describe("The agent's last message. Its last 16 KB are shown."),
    }),
    result: AskResult,
  },
  "ask/ack": { from: "host", params: z.object({ key, origin }), result: nothing },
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
  "journal/list": {
    from: "host",
    params: z.object({ limit: z.int().min(0) }),
    result: z.object({ total: z.int(), items: z.array(JournalItem).describe("The newest `limit`, newest first.") }),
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
        .describe("Add those that were withdrawn with text. Sort by `endedAt`, and give that, `unsent` and `applied`."),
    }),
    result: z.object({
      total: z.int().describe("Of all that match."),
      items: z.array(PastQuestionnaire).describe("The newest `limit`, newest first."),
    }),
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
  "notify/test": {
    from: "host",
    params: nothing,
    result: z.object({
      targets: z
        .array(
          z.object({
            name: z.string().describe("Its setting under `notify`."),
            fault: z.string().optional().describe("The cause and the fix, if it did not take the test."),
            output: z.string().optional().describe("The end of what a failed command wrote to stderr."),
          }),
        )
        .describe("Each that is set."),
    }),
  },
  ping: { from: "host", params: nothing, result: nothing },
  shutdown: { from: "host", params: nothing, result: nothing },
  "dialog/select": { from: "sidecar", params: SelectDialog, result: SelectReply },
  "dialog/input": { from: "sidecar", params: InputDialog, result: InputReply },
  "dialog/form": { from: "sidecar", params: FormDialog, result: FormReply },
  explain: {
    from: "sidecar",
    params: z.object({ id, prompt: z.string().describe("For the host's model, after the recent conversation.") }),
    result: z.object({ text: z.string() }),
  },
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
  "explain/progress": { from: "host", params: z.object({ id, text: z.string().describe("All the text so far.") }) },
  configured: { from: "sidecar", params: Configuration },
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
  "ask/pending": {
    from: "sidecar",
    params: AskResult.extend({ key: key.describe("Of the `ask`, which stays open for the result.") }),
  },
  "ask/ended": {
    from: "sidecar",
    params: z.object({
      details: Details.describe(
        "For a host, of an asker on the socket. For another screen, of what was open or timed out.",
      ),
      id: id.optional().describe("To another screen, as are the next two."),
      ...PastQuestionnaire.pick({ unsent: true, applied: true }).shape,
    }),
  },
  "waiting/changed": {
    from: "sidecar",
    params: z.object({
      items: z.array(Waiting).describe("New or changed. The first notification has them all, even if that is none."),
      gone: z.array(Closing.extend({ id })),
    }),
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

type Methods = typeof requests & typeof notifications;
export type RequestName = keyof typeof requests;
export type NotificationName = keyof typeof notifications;
export type MethodName = keyof Methods;
export type Params<Method extends MethodName> = z.infer<Methods[Method]["params"]>;
export type Result<Method extends RequestName> = z.infer<(typeof requests)[Method]["result"]>;
