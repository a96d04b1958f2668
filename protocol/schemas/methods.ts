// The schemas run only in the build, which turns them into JSON Schema and ajv validators.
// Everything else imports their types alone.
import { z } from "zod";
import { LIMITS } from "../constants.ts";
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
const ignoredFlag = z.boolean().optional().describe("Ignored. The shared sidecar outlasts every screen.");
const Audience = z.enum(["inbox", "service", "nobody"]);
export type Audience = z.infer<typeof Audience>;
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
        .describe("On a screen socket: gets this screen its place back."),
      share: z.boolean().optional().describe("False keeps this host's questionnaires off every other screen."),
      waitsForScreens: z
        .boolean()
        .optional()
        .describe("With `presents: nothing`: asks are taken all the same, and wait for a screen to open them."),
      isHeadless: z.boolean().optional().describe("This host's keys are those that it would have on a socket."),
      waitsForSocket: ignoredFlag,
      mayRestart: ignoredFlag,
    }),
    result: z.object({
      protocolVersion: z.int(),
      server: z.object({ name: z.string(), version: z.string() }),
      tool: z.object({ name: z.string(), description: z.string(), inputSchema: z.record(z.string(), z.unknown()) }),
      socket: z.string().optional(),
      screenSocket: z.string().optional().describe("Where screens attach, for a host with `waitsForScreens`."),
      audience: Audience.optional().describe(
        "Only from the shared sidecar, to an asker: who would see a question now.",
      ),
      mayRestart: z.boolean().optional().describe("Never sent."),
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
      findsDrafts: z
        .object({
          pid: z.int().min(1).describe("The asker's process. While it runs, no other gets its drafts."),
          scope: key.optional().describe("Only a call with the same one gets them."),
        })
        .optional()
        .describe("The same questions, missed before by this asker in this folder, give this call their drafts."),
      howToGoOn: z.string().max(500).optional().describe("A sentence for the person, should the question be missed."),
      accepted: z.boolean().optional().describe("The shared sidecar died under this ask, so it needs no screen now."),
      besideDialog: z
        .boolean()
        .optional()
        .describe("The agent shows a dialog of its own too, so the shared sidecar keeps it with no screen."),
      rests: z.boolean().optional().describe("Interrupted, it is not missed while its asker stays, who may reopen it."),
      skipsService: z.boolean().optional().describe("The service alone is no reason to wait, as on a build server."),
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
  "ask/ack": {
    from: "host",
    params: z.object({
      key,
      origin,
      cancelled: z
        .boolean()
        .optional()
        .describe("Of an interrupted ask: the person cancelled it or answered elsewhere. Only its text is missed."),
    }),
    result: nothing,
  },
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
