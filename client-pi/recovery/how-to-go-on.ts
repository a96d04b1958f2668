import { dirname, join } from "node:path";
import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";

/** The sidecar refuses an ask with a longer sentence. */
const MAX_CHARACTERS = 500;

/** What the person reads beside a missed question of this session. A session with no file can't be resumed. */
export function howToGoOn({ sessionManager }: ExtensionContext): string | undefined {
  const file = sessionManager.getSessionFile();
  if (!file) return undefined;
  // Without flags, pi looks for a session only in its own folder for each project.
  const isFound = dirname(dirname(file)) === join(getAgentDir(), "sessions");
  const sentence = isFound
    ? `Run \`pi -c\` in that folder. If you have used another session there since, run \`pi --session ${sessionManager.getSessionId()}\`.`
    : `Run \`pi --session '${file.replaceAll("'", "'\\''")}'\` in that folder.`;
  return sentence.length <= MAX_CHARACTERS ? sentence : undefined;
}
