// `ask-sidecar hook opencode`. The plugin starts one for each wait, and it exits when that wait is over.
import { BY_THE_PERSON } from "../../../client/sidecar/asker.ts";
import { noteFault } from "../../../client/waits/adapter-faults.ts";
import { reportWait } from "../../../client/waits/report-wait.ts";
import { withTitle } from "../../../protocol/result/summary.ts";
import { STARTER } from "../../own-sidecar.ts";
import { sessionIdIn } from "../session-id.ts";
import { AGENT_TITLES } from "../titles.ts";
import { PluginLink } from "./plugin-link.ts";
import { type HookStart, MESSAGES_VERSION, type Occasion } from "./plugin-messages.ts";
import { isPermissionRequest, isQuestionRequest, lastMessageIn, settles, titleOf } from "./sdk-data.ts";
import { CallFailed, OpencodeSession } from "./session.ts";
import { approvalWait, type OpencodeWait, questionWait, replyWait } from "./waits.ts";

const AGENT = "opencode";

function howToGoOn({ info }: OpencodeSession): string {
  const resume = sessionIdIn(info.id) ? `opencode -s ${info.id}` : "opencode -c";
  return `Answer in opencode. If it has quit, run \`${resume}\` in that folder.`;
}

async function waitOn(
  occasion: Occasion,
  session: OpencodeSession,
  settled: AbortSignal,
): Promise<OpencodeWait | undefined> {
  if (!("request" in occasion)) return replyWait(session, settled);
  const { kind, request } = occasion;
  const call = await session.callOf(request);
  // The terminal keeps a request whose call was aborted before the person opened its session.
  if (call && call.part.state.status !== "running") return undefined;
  if (kind === "permission" && isPermissionRequest(request)) return approvalWait(session, request, call?.part);
  if (kind === "question" && isQuestionRequest(request)) return questionWait(session, request, call);
  noteFault(AGENT, `It sent a ${kind} of a shape that we do not know.`);
  return undefined;
}

async function list(link: PluginLink, start: HookStart, approvals: boolean, settled: AbortSignal) {
  const { version, pid, occasion } = start;
  if (version !== MESSAGES_VERSION) return noteFault(AGENT, "Its plugin is of another release. Restart opencode.");
  if (occasion.kind === "pluginFailed") return noteFault(AGENT, "Its interface for plugins is not as we expect.");
  const session = await OpencodeSession.open(link, occasion.sessionID);
  const found = await waitOn(occasion, session, settled);
  if (!found) return;
  const { wait, give } = found;
  const needsFlag = !approvals && (wait.kind === "approval" || wait.kind === "plan");
  const readOnly = wait.readOnly ?? (needsFlag ? "needsFlag" : undefined);
  const root = await session.root();
  const report = {
    agent: AGENT,
    origin: { name: withTitle(AGENT_TITLES.opencode, titleOf(root.info)), cwd: session.info.directory },
    pid,
    session: root.info.id,
    lastMessage: lastMessageIn(await session.messages()) ?? lastMessageIn(await root.messages()),
    wait: { ...wait, readOnly },
    findsDrafts: wait.kind === "question" ? { pid, scope: session.info.id } : undefined,
    howToGoOn: howToGoOn(root),
  };
  const answered = await reportWait(STARTER, report, settled);
  if (answered && !readOnly && (await give(answered))) await answered.taken();
  else answered?.notTaken();
}

export default async function hook({ approvals = false }): Promise<void> {
  const settled = new AbortController();
  const link = new PluginLink();
  try {
    const start = await link.start(({ occasion }) =>
      link.onNext(
        (event) => settles(occasion, event),
        (event) => settled.abort(event && BY_THE_PERSON),
      ),
    );
    if (start) await list(link, start, approvals, settled.signal);
  } catch (error) {
    if (!(error instanceof CallFailed)) throw error;
    // A call fails when its session is deleted or opencode quits, and that is no fault.
    if (!settled.signal.aborted) noteFault(AGENT, error.message);
  } finally {
    process.stdin.destroy();
  }
}
