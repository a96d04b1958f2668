// Each request of the daemon as a wait of ours, and a person's answer as the daemon's result. Pure.
import type { AnsweredWait, WaitReport } from "../../../client/waits/report-wait.ts";
import { fieldsIn, recordsIn, stringIn } from "../../../protocol/plain-data.ts";
import type { AgentWait, InputPart } from "../../../protocol/schemas/agent-wait.ts";
import { FORM_CALL_FIELD, formReplyWith } from "../../mcp/answered-elsewhere.ts";
import { callOf } from "../own-questions/call.ts";
import type { DaemonFields } from "./daemon.ts";
import type { OurEntry } from "./our-entry.ts";
import { answersFor, questionsIn } from "./questions.ts";

export interface CodexPrompt {
  wait: WaitReport["wait"];
  /** Absent if the person can only read the wait. */
  resultFor?(answered: AnsweredWait): object;
}

interface Surroundings {
  /** The item of the turn that the request is about. */
  item: DaemonFields;
  /** Our MCP server's name in Codex's settings. */
  ourServer: string;
}

type Reader = (params: DaemonFields, surroundings: Surroundings) => CodexPrompt | undefined;

/** These name the request, repeat its command, or belong to choices that we never offer. */
const NOT_SHOWN = [
  "threadId",
  "turnId",
  "itemId",
  "approvalId",
  "startedAtMs",
  "commandActions",
  "proposedExecpolicyAmendment",
  "proposedNetworkPolicyAmendments",
];
const LABELS = new Map([
  ["cwd", "Folder"],
  ["reason", "Reason"],
  ["environmentId", "Environment"],
]);
/** The request does not say whether the command will leave the sandbox. */
const MAY_LEAVE: InputPart = { label: "Sandbox", text: "If you allow it, Codex may run it outside its sandbox." };

/** Every field is shown unless it is known to decide nothing, so a field of a later Codex is never hidden. */
const partsOf = (fields: DaemonFields): InputPart[] =>
  Object.entries(fields)
    .filter(([name, value]) => value !== null && value !== undefined && !NOT_SHOWN.includes(name))
    .filter(([name, value]) => name !== "environmentId" || value !== "local")
    .map(([name, value]) => ({
      label: LABELS.get(name) ?? name,
      text: stringIn(value) ?? JSON.stringify(value, null, 2),
    }));

const toRead = (tool: string, parts: InputPart[], readOnly: "agentCannot" | "notWhole"): CodexPrompt => ({
  wait: { kind: "approval", tool, parts, readOnly },
});

/** Codex's own No is `cancel`, which also ends the turn. Some prompts have a No that lets the turn go on. */
function toDecide(tool: string, parts: InputPart[], available: unknown): CodexPrompt {
  const offered: unknown[] = Array.isArray(available) ? available : ["accept", "cancel"];
  const no = ["decline", "cancel"].find((decision) => offered.includes(decision));
  if (!no || !offered.includes("accept")) return toRead(tool, parts, "agentCannot");
  return {
    wait: { kind: "approval", tool, parts },
    resultFor: ({ answer }) => ({ decision: answer.kind === "allow" ? "accept" : no }),
  };
}

/** The command comes from the request, because Codex blanks out secrets in the turn's item. */
const readCommand: Reader = ({ command, kind = "command", availableDecisions, ...others }) => {
  if (typeof command !== "string" || kind !== "command") {
    return toRead("a command", partsOf({ command, kind, ...others }), "notWhole");
  }
  return toDecide("a command", [{ text: command, as: "shell" }, ...partsOf(others), MAY_LEAVE], availableDecisions);
};

/** For a file that is added or deleted, `diff` holds the file's text as it is. */
function changeParts({ path, kind, diff, ...others }: DaemonFields): InputPart[] | undefined {
  const { type, move_path: movedTo, ...ofKind } = fieldsIn(kind);
  const verb = { add: "Add", delete: "Delete", update: "Change" }[String(type)];
  if (typeof verb !== "string" || typeof path !== "string" || typeof diff !== "string") return undefined;
  const text: InputPart = type === "update" ? { text: diff, as: "diff" } : { label: "Its text", text: diff };
  return [{ label: verb, text: path }, ...partsOf({ "Move to": movedTo, ...ofKind, ...others }), text];
}

const readFileChange: Reader = ({ availableDecisions, ...others }, { item }) => {
  const changes = recordsIn(item.changes).map(changeParts);
  const parts = [...changes.flatMap((change) => change ?? []), ...partsOf(others)];
  if (changes.length === 0 || changes.includes(undefined)) return toRead("file changes", parts, "notWhole");
  // A Yes to `grantRoot` would last for the session, and we allow only once.
  if (others.grantRoot) return toRead("file changes", parts, "agentCannot");
  return toDecide("file changes", parts, availableDecisions);
};

const readQuestions: Reader = (params) => {
  const questions = questionsIn(params.questions);
  if (!questions) return undefined;
  return { wait: { kind: "question", arguments: callOf(questions) }, resultFor: (it) => answersFor(questions, it) };
};

/** Our server puts its call into its form. Any other form, such as the approval of an MCP tool, stays Codex's. */
const readElicitation: Reader = ({ serverName, message, mode: _, _meta, ...others }, { ourServer }) => {
  const call = fieldsIn(_meta)[FORM_CALL_FIELD];
  if (serverName === ourServer && typeof call === "string") {
    return { wait: { kind: "question", arguments: JSON.parse(call) }, resultFor: formReplyWith };
  }
  const parts = partsOf({ Message: message, ...others, Details: _meta });
  return toRead(`a request of the MCP server ${stringIn(serverName) ?? ""}`, parts, "agentCannot");
};

const READERS = new Map<string, Reader>([
  ["item/commandExecution/requestApproval", readCommand],
  ["item/fileChange/requestApproval", readFileChange],
  // Codex grants these for a whole turn at the least, and we allow only once.
  [
    "item/permissions/requestApproval",
    ({ permissions, ...others }) => toRead("more permissions", partsOf({ permissions, ...others }), "agentCannot"),
  ],
  ["item/tool/requestUserInput", readQuestions],
  ["mcpServer/elicitation/request", readElicitation],
]);

/** The daemon's requests that a program answers, and no person. */
export const FOR_PROGRAMS = ["item/tool/call", "account/chatgptAuthTokens/refresh", "attestation/generate"];

/** Undefined for a request that we do not know. */
export const promptFor = (method: string, params: DaemonFields, surroundings: Surroundings): CodexPrompt | undefined =>
  READERS.get(method)?.(params, surroundings);

/** The terminal keeps a subagent's dialog open after another client's answer, and a No there would then stop nothing. */
export function whyReadOnly(wait: AgentWait, thread: DaemonFields, { approvals }: OurEntry): AgentWait["readOnly"] {
  if (wait.readOnly) return wait.readOnly;
  if (thread.parentThreadId) return "agentCannot";
  return wait.kind === "approval" && !approvals ? "needsFlag" : undefined;
}
