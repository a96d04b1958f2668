// Finds the session that has called our MCP server. Gemini sends no id of a call or a session, but it writes a call's
// arguments to the transcript before it makes the call.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../../protocol/plain-data.ts";
import { liveTranscriptsIn, type SessionFinder } from "../asking-session.ts";
import { folderIn } from "../setup/agent-setup.ts";
import { valueAt } from "../setup/rules.ts";
import { readTranscript } from "./transcript.ts";

/** A transcript is read whole, and a larger one would hold the question up. */
const MOST_BYTES = 2 ** 24;

async function chatsFolder(): Promise<string | undefined> {
  const home = join(folderIn("GEMINI_CLI_HOME"), ".gemini");
  const registry = JSON.parse(await readFile(join(home, "projects.json"), "utf8"));
  const name = valueAt(registry, [
    "projects",
    process.platform === "win32" ? process.cwd().toLowerCase() : process.cwd(),
  ]);
  return typeof name === "string" ? join(home, "tmp", name, "chats") : undefined;
}

/** The model may add `wait_for_previous` to any call, and that is meant for Gemini's scheduler. */
const forTheTool = (args: unknown): unknown => (isRecord(args) ? { ...args, wait_for_previous: undefined } : args);

export const findGeminiSessions: SessionFinder = async (call) => {
  const chats = await chatsFolder();
  const transcripts = chats ? await liveTranscriptsIn(chats) : [];
  // A transcript that is left unread may be the caller's, so no other can be trusted.
  if (transcripts.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) return [];
  return transcripts
    .map(({ path }) => readTranscript(path))
    .filter(({ openCalls }) =>
      openCalls.some(({ args }) => isDeepStrictEqual(forTheTool(args), forTheTool(call.arguments))),
    )
    .map(({ path, firstRequest, lastMessage }) => ({
      // A subagent's transcript is in a folder of its own, and its first request is not the person's.
      title: dirname(path) === chats ? firstRequest : undefined,
      lastMessage,
    }));
};
