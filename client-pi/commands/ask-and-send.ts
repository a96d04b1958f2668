import { deliver } from "../recovery/late-answers.ts";
import type { Session } from "../session.ts";
import { paramsOf } from "../transcript/asked.ts";
import { append, type Opened } from "../transcript/entries.ts";

/** Asks a command's questionnaire, and sends the answers as a message. Its entry brings it back after a crash. */
export async function askAndSend(session: Session, opened: Opened): Promise<void> {
  const { branchLeft } = session;
  append(session.pi, "ask-user-opened", opened);
  const result = await session.ask(paramsOf(opened), branchLeft);
  if (!branchLeft.aborted) await deliver(session, [{ kind: "command", result }]);
}
