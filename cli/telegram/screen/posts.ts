// Sends and edits each questionnaire's messages, and notes which they are.
import type { Waiting } from "../../../protocol/schemas/waiting.ts";
import type { Chat } from "../bot-api.ts";
import { isFault } from "../calls.ts";
import { type Buttons, buttonsOf } from "./buttons.ts";
import type { ChatDialog } from "./dialog-link.ts";
import { layOut, type Post, withFooter } from "./layout.ts";
import type { Album, State, Thread, Threads } from "./stored-threads.ts";
import { type StyledText, styled } from "./styled-text.ts";
import { Turns } from "./turns.ts";
import { summaryOf } from "./words.ts";

interface Sending {
  /** It rings, unless this questionnaire has rung before. */
  isPush?: boolean;
  isRepeat?: boolean;
  album?: Album;
}

const noticeOf = (row: Waiting): StyledText => styled(...summaryOf(row), { text: row.withheld ?? "", style: "italic" });

export class Posts {
  readonly #chat: Chat;
  readonly #threads: Threads;
  readonly #rowOf: (id: string) => Waiting | undefined;
  readonly #turns = new Turns();
  /**
   * What each thread's last message says. An edit must give the whole text again, and a bot can't read its messages.
   * This is not stored, so after a restart an edit makes do with a shorter text.
   */
  readonly #shown = new Map<string, { text: StyledText; buttons?: Buttons }>();

  constructor(chat: Chat, threads: Threads, rowOf: (id: string) => Waiting | undefined) {
    this.#rowOf = rowOf;
    this.#chat = chat;
    this.#threads = threads;
  }

  sendDialog(row: Waiting, dialog: ChatDialog, { isPush, isRepeat, album }: Sending = {}): Promise<void> {
    const state: State = { kind: "asking", step: dialog.step ?? "", album };
    return this.#send(row, state, layOut(dialog, row, isRepeat), isPush, buttonsOf(row.id, dialog));
  }

  sendNotice(row: Waiting): Promise<void> {
    return this.#send(row, { kind: "notice" }, { leading: [], last: noticeOf(row) }, true);
  }

  /** The thread's message shows this dialog, which tells what it says if a restart has lost that. */
  recall(row: Waiting, dialog: ChatDialog): void {
    if (!this.#shown.has(row.id))
      this.#shown.set(row.id, { text: layOut(dialog, row).last, buttons: buttonsOf(row.id, dialog) });
  }

  forget(id: string): void {
    this.#shown.delete(id);
  }

  /** Changes only the buttons, to the page with the item at `index`. */
  async redraw(thread: Thread, dialog: ChatDialog, index?: number): Promise<void> {
    const [shown, buttons] = [this.#shown.get(thread.id), buttonsOf(thread.id, dialog, index)];
    if (shown) shown.buttons = buttons;
    this.#threads.set({ ...thread, state: { kind: "asking", step: dialog.step ?? "" } });
    await this.#edit(thread, { buttons });
  }

  /** Adds a line to a message that keeps its buttons. */
  async remark(thread: Thread, footer: string): Promise<void> {
    const shown = this.#shown.get(thread.id);
    if (shown) await this.#edit(thread, { ...withFooter(shown.text, footer), buttons: shown.buttons });
  }

  /** The message loses its buttons. It gets the footer if its text is known, or if `otherwise` may replace that text. */
  async close(thread: Thread, footer: string, state = thread.state, otherwise?: StyledText): Promise<void> {
    const text = this.#shown.get(thread.id)?.text ?? otherwise;
    await this.#edit(thread, text ? withFooter(text, footer) : {});
    this.#noteClosed(thread, state);
  }

  /** The notice takes the place of a question that may no longer be shown. */
  async withhold(thread: Thread, row: Waiting): Promise<void> {
    const text = noticeOf(row);
    this.#shown.set(thread.id, { text });
    await this.#edit(thread, text);
    this.#noteClosed(thread, { kind: "notice" });
  }

  removeButtons(messageId: number): Promise<void> {
    return this.#edit({ messages: [messageId] }, {});
  }

  #noteClosed(thread: Thread, state: State): void {
    this.#threads.set({ ...thread, state, closedUpTo: Math.max(...thread.messages) });
  }

  /** Telegram refuses to edit a message that the person has deleted, which leaves nothing to put right. */
  async #edit({ messages }: Pick<Thread, "messages">, content: Parameters<Chat["edit"]>[1]): Promise<void> {
    await this.#chat.edit(Math.max(...messages), content).catch((error) => {
      if (!isFault(error, "refused")) throw error;
    });
  }

  /** One post's parts stay together, and its buttons go out only once all its text is in the chat. */
  #send(row: Waiting, state: State, { leading, file, last }: Post, isPush = false, buttons?: Buttons): Promise<void> {
    return this.#turns.run("", async () => {
      const { id, askedAt, pending, kind = "question", readOnly } = row;
      const before = this.#threads.get(id);
      const [closedUpTo, hasRung] = [before?.closedUpTo ?? 0, before?.askedAt === askedAt && before.hasRung];
      const facts = { isPending: pending === true, isWait: kind !== "question" || readOnly === true };
      const messages: number[] = [];
      for (const part of [...leading, ...(file ? [file] : []), last]) {
        // Without a network a post may wait for hours, and its question may end or be withheld meanwhile.
        const now = this.#rowOf(id);
        if (now?.askedAt !== askedAt || now.withheld !== row.withheld) break;
        const silent = !isPush || hasRung || messages.length > 0;
        if (typeof part === "string") {
          messages.push(await this.#chat.sendDocument({ name: "question.txt", text: part, silent }));
        } else {
          const own = part === last ? buttons : undefined;
          messages.push(await this.#chat.send({ ...part, buttons: own, silent }));
          this.#shown.set(id, { text: part, buttons: own });
        }
      }
      if (messages.length > 0)
        this.#threads.set({ id, askedAt, state, messages, closedUpTo, hasRung: hasRung || isPush, ...facts });
    });
  }
}
