import { BorderedLoader } from "@mariozechner/pi-coding-agent";
import { readReply } from "../../protocol/call/read-reply.ts";
import { extractionPrompt } from "../../protocol/call/tool.ts";
import { askAndSend } from "../recovery/outside-tool-calls.ts";
import type { Session } from "../session.ts";
import { askModel, lastReply } from "../transcript/conversation.ts";
import { ownDialog } from "../waits/other-dialogs.ts";

const WAITING = "Looking for questions in the last reply…";

/** Undefined when the user cancels. */
async function extract(session: Session, reply: string): Promise<string | undefined> {
  const { ctx, branchLeft } = session;
  const cancel = new AbortController();
  const signal = AbortSignal.any([branchLeft, cancel.signal]);
  let closeLoader = (): void => {};
  if (session.hasTerminal) {
    const loading = ctx.ui.custom<void>((tui, theme, _keys, done) => {
      closeLoader = done;
      const loader = new BorderedLoader(tui, theme, WAITING);
      loader.onAbort = () => cancel.abort();
      return loader;
    });
    void ownDialog(loading);
  } else {
    session.tell(WAITING);
  }
  try {
    const text = await askModel(ctx, extractionPrompt(reply), signal);
    return signal.aborted ? undefined : text;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    closeLoader();
  }
}

export async function answer(session: Session): Promise<void> {
  const reply = lastReply(session.ctx);
  if (!reply) return session.tell("There is no assistant message to answer yet.");
  const extracted = await extract(session, reply);
  if (extracted === undefined) return session.tell("/answer was cancelled.");
  if (extracted.trim() === "") return session.warn("The model sent an empty reply. Try /answer again.");
  const reading = readReply(extracted);
  if (reading.kind === "none") return session.tell("No question was found in the last assistant message.");
  if (reading.kind === "refused") {
    return session.warn(`The model's reply could not be read as questions. ${reading.firstCause} Try /answer again.`);
  }
  // The user asked for this questionnaire, so neither auto mode nor a time-out may answer it.
  const call = { questions: reading.call.questions, requiresHuman: true };
  session.replyRow.withdraw();
  await askAndSend(session, { key: crypto.randomUUID(), call });
}
