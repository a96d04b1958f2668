// Takes a tap, a text or a photo to the step that its message showed, and shows the step that follows.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { WaitingRow } from "../../../client/inbox/waiting-rows.ts";
import { optionNamedBy } from "../../../protocol/call/naming.ts";
import { writeStored } from "../../../protocol/state-folder/stored-file.ts";
import { isFailure, messageOf } from "../../../protocol/wire/errors.ts";
import type { Chat, ChatEvent } from "../bot-api.ts";
import { isFault } from "../calls.ts";
import { telegramDirectory } from "../stored-chat.ts";
import { type ButtonData, choiceIn, type DialogReply, isOption, replyTo } from "./buttons.ts";
import type { ChatDialog, NextDialog, Visit } from "./dialog-link.ts";
import type { ChatParts, Questions } from "./questions.ts";
import type { Album, Thread } from "./stored-threads.ts";
import { FOOTERS, SAYS } from "./words.ts";

/** A sentence for the person, if what they did was not used, or not all of it. */
export type WhyUnused = string | undefined;

type Photo = Extract<ChatEvent, { kind: "photo" }>;

/** A questionnaire whose message has its buttons. */
interface Asking {
  thread: Thread;
  row: WaitingRow;
  step: string;
  album?: Album;
}

/** What became of the step that the person acted on. */
type Effect =
  | { kind: "refused"; refusal: string }
  /** Only its buttons change. They show the page with the item at `index`. */
  | { kind: "inPlace"; dialog: ChatDialog; index?: number }
  | { kind: "over"; next: NextDialog; footer: string; album?: Album; refusal?: string };

/** A photo is here from its download until the sidecar has copied it. */
const photoFolder = (): string => join(telegramDirectory(), "photos");

export const removePhotos = (): Promise<void> => rm(photoFolder(), { recursive: true, force: true });

function replyWith(dialog: ChatDialog, text: string): DialogReply | undefined {
  if (!("items" in dialog)) return { text };
  const { ownAnswer, labels = [] } = dialog.typing ?? {};
  if (ownAnswer !== undefined) return { indices: [ownAnswer], text };
  // Where a question takes no words of the person's own, a text can only mean the option that it names.
  const named = optionNamedBy(text, labels);
  return named === undefined ? undefined : { indices: [named] };
}

const hasOptions = (dialog: ChatDialog): boolean => "items" in dialog && dialog.items.some(isOption);

/** After a toggle, the same buttons are in the same places, and none of them sends anything. */
const hasSameButtons = (before: ChatDialog, after: ChatDialog): boolean =>
  "items" in before && "items" in after && after.typing?.toggles === true && before.items.length === after.items.length;

export class Answering {
  readonly #chat: Chat;
  readonly #questions: Questions;
  readonly #parts: ChatParts;

  constructor(chat: Chat, questions: Questions, parts: ChatParts) {
    this.#chat = chat;
    this.#questions = questions;
    this.#parts = parts;
  }

  tap(id: string, messageId: number, press: ButtonData): Promise<WhyUnused> {
    return this.#questions.inTurn(id, async () => {
      const [asking, thread] = [this.#asking(id), this.#parts.threads.get(id)];
      const isCurrent = thread?.messages.includes(messageId);
      // The service was killed between sending this message and noting it, so the step has been sent twice.
      const isTwin = !isCurrent && messageId > (thread?.closedUpTo ?? 0);
      if (isTwin) await this.#parts.posts.removeButtons(messageId);
      if (!asking) return this.#questions.sidecars.rowOf(id) ? SAYS.lateTap : SAYS.gone;
      if (!isCurrent && !(isTwin && press.step === asking.step)) return SAYS.lateTap;
      return this.#act(asking, async (dialog, visit) => {
        const [reply, { action, index }] = [replyTo(dialog, press), press];
        if (reply === undefined) return { kind: "inPlace", dialog, index };
        const next = await visit.reply(reply);
        if (action !== "pick" && next.dialog && hasSameButtons(dialog, next.dialog))
          return { kind: "inPlace", dialog: next.dialog, index };
        return { kind: "over", next, footer: FOOTERS.chosen(choiceIn(dialog, press)) };
      });
    });
  }

  text(text: string, repliedTo: number): Promise<WhyUnused> {
    return this.#replying(repliedTo, false, (asking) =>
      this.#act(asking, async (dialog, visit) => {
        const reply = replyWith(dialog, text);
        if (!reply) return { kind: "refused", refusal: SAYS.takesNoText };
        return { kind: "over", next: await visit.reply(reply), footer: FOOTERS.text };
      }),
    );
  }

  photo({ messageId, fileId, name, caption }: Photo, replyTo: number): Promise<WhyUnused> {
    return this.#replying(replyTo, true, async (asking) => {
      const path = join(photoFolder(), String(messageId));
      try {
        await writeStored(path, await this.#chat.download(fileId));
        return await this.#act(asking, async (dialog, visit) => {
          const page = asking.album?.replyTo === replyTo ? asking.album.page : dialog.imagePage;
          if (page === undefined) return { kind: "refused", refusal: SAYS.takesNoPhoto };
          const attached = await visit.attach({ path, name, page });
          const reply = caption && attached.dialog?.imagePage === page && replyWith(attached.dialog, caption);
          const next = reply ? await visit.reply(reply) : attached;
          const refusal = caption && !reply ? SAYS.lateCaption : undefined;
          return { kind: "over", next, footer: FOOTERS.photo, album: { replyTo, page }, refusal };
        });
      } catch (error) {
        if (isFailure(error, "refused") || isFault(error, "refused")) return SAYS.badPhoto(messageOf(error));
        throw error;
      } finally {
        await removePhotos();
      }
    });
  }

  #asking(id: string): Asking | undefined {
    const [thread, row] = [this.#parts.threads.get(id), this.#questions.sidecars.rowOf(id)];
    if (thread?.state.kind !== "asking" || row?.askedAt !== thread.askedAt) return undefined;
    return { thread, row, ...thread.state };
  }

  /** Each photo of an album is a reply of its own to one message, which the first photo has made out of date. */
  async #replying(replyTo: number, isPhoto: boolean, use: (asking: Asking) => Promise<WhyUnused>): Promise<WhyUnused> {
    const isMeant = ({ messages, state }: Thread): boolean =>
      messages.includes(replyTo) || (isPhoto && state.kind === "asking" && state.album?.replyTo === replyTo);
    const id = this.#parts.threads.all.find(isMeant)?.id;
    if (id === undefined) return SAYS.lateReply;
    return this.#questions.inTurn(id, async () => {
      const asking = this.#asking(id);
      if (asking && isMeant(asking.thread)) return use(asking);
      const { withheld, secret } = this.#questions.sidecars.rowOf(id) ?? {};
      if (secret) return SAYS.noSecret;
      return withheld ? `That was not used. ${withheld}` : SAYS.lateReply;
    });
  }

  /** Calls `act` only if the sidecar is still at the step that the message shows. */
  async #act(asking: Asking, act: (dialog: ChatDialog, visit: Visit) => Promise<Effect>): Promise<WhyUnused> {
    const [{ thread, row, step }, { posts }] = [asking, this.#parts];
    let shown: ChatDialog | undefined;
    const effect = await this.#questions.sidecars.linkOf(row.id)?.visit<Effect>(row.id, async (next, visit) => {
      if (!next.dialog) return { kind: "refused", refusal: SAYS.gone };
      if (next.dialog.step !== step) return { kind: "over", next, footer: FOOTERS.changed, refusal: SAYS.changed };
      shown = next.dialog;
      posts.recall(row, shown);
      return act(shown, visit);
    });
    if (!effect) return SAYS.silent;
    if (effect.kind === "refused") return effect.refusal;
    if (effect.kind === "inPlace") return void (await posts.redraw(thread, effect.dialog, effect.index));
    const { next, footer, album, refusal } = effect;
    if (next.isPutOff) await posts.close(thread, FOOTERS.putOff, { kind: "putOff" });
    // With no dialog it has ended, and its row is about to say how.
    if (!next.dialog) return refusal;
    await posts.close(thread, footer);
    const isRepeat = shown?.title === next.dialog.title && hasOptions(shown);
    await posts.sendDialog(row, next.dialog, { isRepeat, album });
    return refusal;
  }
}
