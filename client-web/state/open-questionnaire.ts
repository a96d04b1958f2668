import { applyLogged, overtakenAmong } from "../../protocol/answers/edit.ts";
import { editsOf, type Gesture } from "../../protocol/answers/gestures.ts";
import { differingPages, sentParts } from "../../protocol/answers/sending.ts";
import { isSameSlot, type Sheet } from "../../protocol/answers/sheet.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import { Latest } from "../../protocol/plain-data.ts";
import type { Edit, Slot } from "../../protocol/schemas/answers.ts";
import type { Call, Origin } from "../../protocol/schemas/call.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { View } from "../../protocol/schemas/view.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import { callIn, patched } from "../../protocol/view.ts";
import { ImageUploads } from "../link/image-uploads.ts";
import type { PageSocket } from "../link/socket.ts";
import { Boxes } from "../questionnaire/boxes.ts";
import { EditLog, type LogEntry } from "./edit-log.ts";

export type FinalIntent = Extract<Intent, { kind: "submit" | "decline" | "chatAbout" | "later" }>;

/**
 * The last try to end it. It is never repeated by itself: the person may have changed their mind by then. It is
 * `unconfirmed` if the connection was lost before the reply.
 */
export type EndingAttempt = {
  kind: "sending" | "refused" | "unconfirmed" | "notSent";
  intent: FinalIntent;
  drawn: Sheet;
};

/** Whether the asker has the result. */
export type DeliveryState = "awaited" | "taken" | "notTaken";

type Outcome = Omit<PastQuestionnaire, "askedAt">;

/** One questionnaire on this page, from the first tap on its row until it has gone. */
export class OpenQuestionnaire {
  readonly id: string;
  readonly log: EditLog;
  readonly boxes: Boxes;
  readonly uploads: ImageUploads;
  view: View | undefined;
  asker: Origin | undefined;
  askedAt: number | undefined;
  attempt: EndingAttempt | undefined;
  /** What the person saw or chose, where another screen has got in ahead of them. */
  overruled: Sheet | undefined;
  /** The box that has the focus, or had it when the questionnaire closed. */
  box: { slot: Slot; isTypedIn?: boolean } | undefined;
  /** Set once the questionnaire has left the screen. If it left without an ending, it may come back. */
  closing: Closing | undefined;
  /** The sidecar's word on what was sent, and what was not. */
  result: Outcome | undefined;
  /** From `journal/changed`, which may overtake a reading of the journal that still says `awaited`. */
  isTaken: boolean | undefined;
  /** Whether the questionnaire ended before a choice from this page reached the sidecar. */
  hasLateChoice = false;
  readonly #changed: () => void;
  readonly #memo = { call: new Latest<Call>(), sheet: new Latest<Sheet>() };
  /**
   * The connection, from a `view/open` until anything fails. Each is a new object, so that a late reply changes
   * nothing.
   */
  #line: { socket: PageSocket; revision: number; sent: WeakSet<LogEntry>; travelling: number } | undefined;
  #lastChange: { at: number; before: Sheet } | undefined;

  constructor(id: string, changed: () => void) {
    this.id = id;
    this.#changed = changed;
    this.log = new EditLog(id);
    this.boxes = new Boxes(this.log.name);
    this.uploads = new ImageUploads(id, changed);
  }

  /** The sidecar's answers, with the edits that they still lack. */
  get sheet(): Sheet | undefined {
    const { view, log } = this;
    const answers = view?.answers;
    if (!view || !answers) return undefined;
    return this.#memo.sheet.get([answers, log.entries], () => {
      const call = this.#memo.call.get([view.questions], () => callIn(view));
      return { call, answers: log.pendingFor(answers).reduce((all, each) => applyLogged(call, all, each), answers) };
    });
  }

  get isConnected(): boolean {
    return this.#line !== undefined;
  }

  /** Whether a request to end the questionnaire may be on its way. That request can't be changed. */
  get isEnding(): boolean {
    return this.attempt?.kind === "sending" || this.attempt?.kind === "unconfirmed";
  }

  /** The view closes before the result comes, and until then nothing is known to have arrived. */
  get delivery(): DeliveryState {
    const isTaken = this.result && !this.result.awaited ? !this.result.isNotTaken : this.isTaken;
    return isTaken === undefined ? "awaited" : isTaken ? "taken" : "notTaken";
  }

  opened(socket: PageSocket, { revision, view }: Params<"view/open">, row: Waiting | undefined): void {
    if (row) [this.asker, this.askedAt] = [{ name: row.asker, cwd: row.folder }, row.askedAt];
    const before = this.sheet;
    this.#line = { socket, revision, sent: new WeakSet(), travelling: 0 };
    [this.closing, this.result, this.isTaken] = [undefined, undefined, undefined];
    if (this.attempt?.kind === "unconfirmed") this.attempt = { ...this.attempt, kind: "notSent" };
    this.log.question = view.questions?.[0]?.title.slice(0, 200) ?? "";
    this.log.adopt();
    this.#follow(view, before);
    if (!this.sheet) return;
    if (before?.answers.begunAt === this.sheet.answers.begunAt) this.#add(this.boxes.restoring(before, this.sheet));
    for (const edit of this.log.takeFormer())
      this.perform(
        edit.kind === "type"
          ? { ...edit, kind: "write", slot: { field: edit.field, page: edit.page, row: edit.row } }
          : edit,
      );
    this.#flush();
  }

  patch({ revision, patch }: Params<"view/patch">): void {
    if (!this.view || !this.#line) return;
    // If a patch was skipped, reconnect to get the whole view.
    if (revision !== ++this.#line.revision) this.#line.socket.close();
    else this.#follow(patched(this.view, patch), this.sheet);
  }

  disconnected(): void {
    this.#line = undefined;
    if (this.attempt?.kind === "sending") this.attempt = { ...this.attempt, kind: "unconfirmed" };
  }

  closed(closing: Closing): void {
    [this.#line, this.closing, this.attempt, this.overruled] = [undefined, closing, undefined, undefined];
    this.log.adopt();
  }

  ended(result: Outcome): void {
    this.result = result;
    this.log.noteArrivals(result);
    this.hasLateChoice = this.log.entries.some(({ arrivedAt, edit }) => !arrivedAt && edit.kind === "choice");
    if (result.details.ending !== "interrupted" && this.log.strandedTexts().length === 0) this.log.discard();
  }

  /** Takes from the journal what can change after an ending. */
  followDelivery({ awaited, isNotTaken, missed, unsent }: PastQuestionnaire): void {
    if (this.result) this.result = { ...this.result, awaited, isNotTaken, missed, unsent };
  }

  /** Deletes the unsent texts. With `begunAt`, it deletes only those from other runs. */
  discardTexts(begunAt?: number): void {
    this.log.discard(begunAt);
    this.#changed();
  }

  /**
   * Call this when the person leaves the questionnaire. Edits that are sent now arrive before the next `waiting/open`.
   */
  leave(): void {
    this.leaveBox();
    this.#flush(true);
    [this.#line, this.box] = [undefined, undefined];
  }

  /** Applies a control's edits. `make` gets the answers as the page has drawn them. */
  edit(make: (sheet: Sheet) => Edit[]): void {
    if (this.attempt?.kind === "refused") this.attempt = undefined;
    this.overruled = undefined;
    if (this.sheet) this.#add(make(this.sheet));
  }

  perform(gesture: Gesture): void {
    this.edit((sheet) => editsOf(sheet, gesture));
  }

  type(slot: Slot, text: string): void {
    const { sheet, box } = this;
    const edits = sheet ? this.boxes.type(sheet, slot, text) : [];
    this.box = { slot, isTypedIn: true };
    const isMore = box?.isTypedIn && text.trim() !== "" && edits.every(({ kind }) => kind === "text");
    if (isMore && !this.attempt && !this.overruled) {
      // The browser already shows this key in its box. Update Review and the sidecar only after that is painted.
      for (const edit of edits) this.log.add(edit, sheet?.answers.begunAt ?? 0);
      requestAnimationFrame(() => setTimeout(() => this.#add([])));
    } else this.edit(() => edits);
  }

  leaveBox(): void {
    const slot = this.box?.slot;
    if (this.closing || !slot) return;
    this.box = undefined;
    this.#add(isSameSlot(this.sheet?.answers.unfinished, slot) ? [{ kind: "finish", slot }] : []);
  }

  /**
   * Sends an intent that is never queued or repeated. It goes after the edits. Resolves with whether the sidecar took
   * it.
   */
  send(intent: Intent): Promise<boolean> {
    this.#flush(true);
    return this.#request(intent);
  }

  /**
   * Asks to end the questionnaire, with the answers as drawn. If another screen changed them too recently for the
   * person to have seen it, the answers from before that change are sent, and the sidecar refuses them.
   */
  async end(intent: FinalIntent): Promise<void> {
    const { sheet, boxes } = this;
    if (this.isEnding || !sheet || this.closing) return;
    const late = this.#lastChange && performance.now() - this.#lastChange.at < KEY_TIMES.reaction && this.#lastChange;
    const drawn = late ? late.before : boxes.shown(sheet);
    const attempt: EndingAttempt = { kind: "sending", intent, drawn };
    this.leaveBox();
    this.edit(() => (this.#line && intent.kind !== "later" ? boxes.settling(sheet) : []));
    this.attempt = attempt;
    const isTaken = await this.send(intent.kind === "later" ? intent : { ...intent, shown: sentParts(drawn) });
    if (this.attempt !== attempt) return;
    this.attempt = { ...attempt, kind: isTaken ? "refused" : "notSent" };
    if (isTaken) this.overruled = drawn;
    this.#changed();
  }

  /** Notes what another screen has changed, and which choices made here it has overtaken. */
  #follow(view: View, before: Sheet | undefined): void {
    const shown = before && this.boxes.shown(before);
    this.view = view;
    if (!view.answers) return;
    this.log.noteArrivals(view.answers);
    const sheet = this.sheet as Sheet;
    const isUploading = (page: number): boolean =>
      this.uploads.all.some((upload) => upload.page === page && !upload.failure);
    const pages = shown ? differingPages(sentParts(this.boxes.shown(sheet)), sentParts(shown)) : [];
    if (shown && !pages.every(isUploading)) this.#lastChange = { at: performance.now(), before: shown };
    const late = overtakenAmong(
      view.answers,
      this.log.pendingFor(view.answers).map(({ edit }) => edit),
    );
    const choices = late.flatMap((edit) => (edit.kind === "choice" ? edit : []));
    const replies = sheet.answers.replies.map((reply, at) => ({
      ...reply,
      ...choices.findLast(({ page }) => page === at)?.to,
    }));
    if (choices.length > 0) this.overruled = this.boxes.shown({ ...sheet, answers: { ...sheet.answers, replies } });
    else if (late.some(({ kind }) => kind !== "text")) this.overruled = shown;
  }

  #add(edits: Edit[]): void {
    for (const edit of edits) this.log.add(edit, this.view?.answers?.begunAt ?? 0);
    this.#flush();
    this.#changed();
  }

  /** Sends the pending edits. Unless `now` is set, they wait until the earlier edits have been confirmed. */
  #flush(now = false): void {
    const [line, answers] = [this.#line, this.view?.answers];
    if (!line || !answers || (line.travelling > 0 && !now)) return;
    for (const entry of this.log.pendingFor(answers).filter((each) => !line.sent.has(each))) {
      entry.isSealed = true;
      line.sent.add(entry);
      line.travelling++;
      void this.#request({ kind: "edit", log: entry.log, number: entry.number, edit: entry.edit }).then((isTaken) => {
        // Note the arrival here, since no patch reports it once the person has left the questionnaire.
        if (isTaken && !this.#line) this.log.noteArrivals({ applied: { [entry.log]: entry.number } });
        if (!this.#line) this.#changed();
        line.travelling--;
        this.#flush();
      });
    }
  }

  async #request(intent: Intent): Promise<boolean> {
    const line = this.#line;
    try {
      await line?.socket.request("intent", { id: this.id, intent });
      return line !== undefined;
    } catch {
      // The view has closed, or its sidecar is away. The server reports either in a message of its own.
      if (line === this.#line) this.disconnected();
      this.#changed();
      return false;
    }
  }
}
