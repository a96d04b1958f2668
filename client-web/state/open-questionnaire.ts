import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { View } from "../../protocol/schemas/view.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { patched, Revisions } from "../../protocol/view.ts";
import { ImageUploads } from "../link/image-uploads.ts";
import type { PageSocket } from "../link/socket.ts";
import { EditOutbox } from "./edit-outbox.ts";
import { type Box, type Edit, isSameBox, type Typing, withEdits, withReviewBehind } from "./edits.ts";

export type FinalIntent = Extract<Intent, { kind: "submit" | "decline" | "chatAbout" | "later" }>;

/** The last try to end it. It is never repeated by itself: the person may have changed their mind by then. */
export type EndingAttempt =
  | { kind: "sending"; intent: FinalIntent }
  /** The view says why. */
  | { kind: "refused" }
  /** The connection was lost before the reply. */
  | { kind: "unconfirmed" }
  | { kind: "notSent" };

/** One questionnaire on this page, from the first tap on its row until it has gone. */
export class OpenQuestionnaire {
  readonly id: string;
  readonly uploads: ImageUploads;
  attempt: EndingAttempt | undefined;
  /** Once it has left the screen. One without an ending may come back. */
  closing: Closing | undefined;
  readonly #changed: () => void;
  readonly #outbox: EditOutbox;
  #view: View | undefined;
  #revisions = new Revisions(0);
  /** From a `view/open` until anything fails. A new object each time, so that a late reply changes nothing. */
  #line: { socket: PageSocket; sending?: Promise<void> } | undefined;
  /** The box that is being typed in keeps its own text, whatever the view says. */
  #typing: Typing | undefined;

  constructor(id: string, changed: () => void) {
    this.id = id;
    this.#changed = changed;
    this.#outbox = new EditOutbox(id);
    this.uploads = new ImageUploads(id, changed);
  }

  get view(): View | undefined {
    const { unconfirmed } = this.#outbox;
    const view = this.#view && withEdits(this.#view, [...unconfirmed, ...(this.#typing ? [this.#typing] : [])]);
    return view && !this.isConnected ? withReviewBehind(view, unconfirmed) : view;
  }

  get isConnected(): boolean {
    return this.#line !== undefined;
  }

  get typing(): Typing | undefined {
    return this.#typing;
  }

  /** What the boxes hold, but for secrets. After a reload there may be only the stored edits. */
  get texts(): string[] {
    const { questions, message } = this.view ?? {};
    const stored = this.#outbox.unconfirmed.filter((edit) => edit.kind === "type");
    const texts = questions
      ? [
          ...questions.flatMap(({ rows, secret }) => (secret ? [] : rows.flatMap(({ text, note }) => [text, note]))),
          message,
        ]
      : stored
          .filter((edit, at) => at === stored.findLastIndex((other) => isSameBox(edit, other)))
          .map(({ text }) => text);
    return texts.flatMap((text) => text?.trim() || []);
  }

  opened(socket: PageSocket, { revision, view, sequence }: Params<"view/open">): void {
    this.#view = view;
    this.#revisions = new Revisions(revision);
    this.#line = { socket };
    this.closing = undefined;
    if (this.attempt?.kind === "unconfirmed") this.attempt = { kind: "notSent" };
    this.#outbox.resume(sequence);
    // That tells whether another screen has written there meanwhile, and brings back a secret's draft.
    if (this.#typing) this.#add({ ...this.#typing, from: this.#typing.text });
    void this.#flush();
  }

  patch({ revision, patch }: Params<"view/patch">): void {
    if (!this.#view || !this.#line) return;
    if (revision !== this.#revisions.latest + 1) {
      // Connecting again brings the whole view.
      this.#line.socket.close();
      return;
    }
    this.#view = patched(this.#view, patch);
    this.#revisions.reach(revision);
  }

  disconnected(): void {
    this.#line = undefined;
    if (this.attempt?.kind === "sending") this.attempt = { kind: "unconfirmed" };
  }

  closed(closing: Closing): void {
    this.#line = undefined;
    this.closing = closing;
    this.attempt = undefined;
  }

  /** The person goes elsewhere. Resolves once the sidecar has what can still be sent. */
  async leave(): Promise<void> {
    // They have been shown what was not sent.
    if (this.closing?.ending && this.closing.ending !== "interrupted") return this.#outbox.discard();
    this.finishTyping();
    await this.#flush();
    this.#line = undefined;
  }

  edit(edit: Exclude<Edit, Typing>): void {
    this.finishTyping();
    this.#add(edit);
  }

  /** `before` is what the box showed until this key. */
  type(box: Box, text: string, before: string): void {
    if (this.#typing && !isSameBox(this.#typing, box)) this.finishTyping();
    this.#typing = { kind: "type", ...box, text, from: before };
    this.#add(this.#typing);
  }

  finishTyping(): void {
    const typing = this.#typing;
    if (!typing || this.closing) return;
    this.#typing = undefined;
    this.#add({ ...typing, from: typing.text, done: true });
  }

  /** For an intent that makes sense only now. It follows the edits, and resolves with whether it was taken. */
  async send(intent: Intent): Promise<boolean> {
    const [line, { seen }] = [this.#line, this.#revisions];
    this.finishTyping();
    await this.#flush();
    return line !== undefined && line === this.#line && this.#request({ intent, seen });
  }

  async end(intent: FinalIntent): Promise<void> {
    if (this.attempt?.kind === "sending" || !this.#line) return;
    this.finishTyping();
    const attempt: EndingAttempt = { kind: "sending", intent };
    this.attempt = attempt;
    this.#changed();
    const isTaken = await this.send(intent);
    if (this.attempt === attempt) this.attempt = { kind: isTaken ? "refused" : "notSent" };
    this.#outbox.release();
    void this.#flush();
    this.#changed();
  }

  #isSecret({ field, page }: Box): boolean {
    return field === "custom" && this.#view?.questions?.[page]?.secret === true;
  }

  #add(edit: Edit): void {
    if (this.attempt?.kind === "refused") this.attempt = undefined;
    const isSecret = edit.kind === "type" && this.#isSecret(edit);
    this.#outbox.add(edit, { isSecret, isHeld: this.attempt?.kind === "sending" });
    void this.#flush();
    this.#changed();
  }

  /** One edit travels at a time, so that a slow line carries only the newest text. */
  async #flush(): Promise<void> {
    const line = this.#line;
    if (!line) return;
    const sendAll = async (): Promise<void> => {
      for (let next = this.#outbox.take(); next; next = line === this.#line ? this.#outbox.take() : undefined) {
        if (await this.#request({ intent: next.edit, sequence: next.sequence, seen: this.#revisions.seen }))
          next.confirm();
        this.#changed();
      }
    };
    line.sending = (line.sending ?? Promise.resolve()).then(() => (line === this.#line ? sendAll() : undefined));
    await line.sending;
  }

  async #request(params: Omit<Params<"intent">, "id">): Promise<boolean> {
    const line = this.#line;
    try {
      await line?.socket.request("intent", { id: this.id, ...params });
      return true;
    } catch {
      // Its view has closed, or its sidecar is away. Either will be told.
      if (line === this.#line) this.disconnected();
      return false;
    }
  }
}
