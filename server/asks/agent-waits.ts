// What an agent waits for by itself, as an ordinary questionnaire, and what its answers mean to the agent. Pure.
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { cleanLine, clip, paragraphs } from "../../protocol/clean-text.ts";
import { OMISSIONS, type Omission } from "../../protocol/omissions.ts";
import { withoutTitle } from "../../protocol/result/summary.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { AgentWait, WaitAnswer } from "../../protocol/schemas/agent-wait.ts";
import type { Call, Question, Start } from "../../protocol/schemas/call.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { closingQuestionIn } from "../../protocol/waits/closing-question.ts";
import { exactText, spelledOut } from "../../protocol/waits/exact-text.ts";
import { withinLimits } from "../../protocol/waits/within-limits.ts";

const TOOL_CHARACTERS = 80;
const LINE_CHARACTERS = 300;
const ON_THE_NO: Start[] = [{ option: 1 }];
const ALL_BUT_WORDS = OMISSIONS.filter((name) => name !== "custom");
/** The agent's own dialog can take only a finished answer. */
const UNDELIVERABLE: Omission[] = ["chat", "partial"];

/** What screens show of a wait besides its call. It may hold secrets, so it is never stored or pushed. */
export interface UnstoredText {
  /** Stands under the question. */
  context: string;
  /** Stands in a list, in place of the question. */
  line: string;
}

interface WaitAsAsk {
  call: Call;
  omit: string[];
  start?: Start[];
  unstored?: UnstoredText;
}

const WHY_READ_ONLY: Record<NonNullable<AgentWait["readOnly"]>, string> = {
  needsFlag: "To answer here next time, run `ask-sidecar setup --all --approvals`.",
  agentCannot: "It takes no answer to this from another program.",
  notWhole: "Not all of it can be shown here.",
};

const lone = (tab: string, question: string, more: Partial<Question> = {}): Call => ({
  questions: [{ tab, question, options: [], multiSelect: false, allowSkip: false, ...more }],
});

const options = (...labels: string[]): Question["options"] => labels.map((label) => ({ label }));

const startOf = (text: string): string => text.trimStart().slice(0, LINE_CHARACTERS).replaceAll("\n", " ⏎ ");

function answerable(wait: AgentWait, { arguments: raw, background = "", omit = [] }: Params<"ask">): WaitAsAsk {
  switch (wait.kind) {
    case "question": {
      const { timeoutSeconds: _, wait: _wait, ...call } = readOrRefuse(raw);
      return { call, omit: [...omit, ...UNDELIVERABLE] };
    }
    case "reply": {
      const question = clip(wait.question ?? closingQuestionIn(background) ?? "What is your reply?", LINE_CHARACTERS);
      return { call: lone("Reply", question), omit: ALL_BUT_WORDS };
    }
    case "approval": {
      const tool = clip(cleanLine(spelledOut(wait.tool)), TOOL_CHARACTERS);
      const customLabel = wait.takesReason
        ? "Deny, with your reason"
        : "Deny. The agent takes no reason, so none is sent";
      return {
        call: lone("Approval", `Allow ${tool}?`, { options: options("Allow", "Deny"), customLabel }),
        omit: ALL_BUT_WORDS,
        start: ON_THE_NO,
        unstored: {
          context: exactText(wait.parts),
          line: `${tool}: ${spelledOut(startOf(wait.parts[0]?.text ?? ""))}`,
        },
      };
    }
    case "plan": {
      const context = spelledOut(wait.plan.replaceAll("\r\n", "\n"));
      const choices = { options: options("Approve", "Send back"), customLabel: "Send back, with your comments" };
      const [heading = ""] = context.trimStart().split("\n", 1);
      return {
        call: lone("Plan", "Approve this plan?", choices),
        omit: ALL_BUT_WORDS,
        start: ON_THE_NO,
        unstored: { context, line: plainLine(heading.replace(/^#+ /, ""), LINE_CHARACTERS) },
      };
    }
  }
}

/** The questions with their options, as text to read. */
const asText = ([first, ...others]: Question[]): string =>
  paragraphs(
    first?.context,
    first?.options.map(({ label, description }) => `- ${label}${description ? `: ${description}` : ""}`).join("\n"),
    ...others.map((other) => paragraphs(other.question, asText([other]))),
  );

/** Its one row can't be chosen, and says where to answer. */
function onlyToRead({ call: { questions }, unstored }: WaitAsAsk, why: string, agent: string): WaitAsAsk {
  const { tab = "", question = "" } = questions[0] ?? {};
  const row = { label: `Answer in ${agent}`, description: why };
  const context = unstored ? undefined : asText(questions) || undefined;
  return { call: lone(tab, question, { context, options: [row], readOnly: true }), omit: [...OMISSIONS], unstored };
}

export function askFor(given: AgentWait, params: Params<"ask">, asker: string): WaitAsAsk {
  const wait = withinLimits(given);
  const whole = answerable(wait, params);
  const { call, ...rest } = wait.readOnly
    ? onlyToRead(whole, WHY_READ_ONLY[wait.readOnly], withoutTitle(asker))
    : whole;
  const questions = call.questions.map((question) => ({ ...question, waitKind: wait.kind }));
  return { start: undefined, ...rest, call: { ...call, questions, requiresHuman: true } };
}

/** Only a person's submit answers a wait. Whatever is not plainly the first option is a denial. */
export function answerTo(wait: AgentWait, { ending, questions, answers: [given] }: Details): WaitAnswer | undefined {
  if (ending !== "submitted" || !given || questions[0]?.readOnly) return undefined;
  if (wait.kind === "question") return { kind: "answers" };
  const {
    custom,
    options: [chosen],
  } = given;
  if (wait.kind === "reply") return custom ? { kind: "text", text: custom } : undefined;
  if (chosen?.number === 1) return { kind: "allow" };
  return { kind: "deny", reason: wait.kind === "plan" || wait.takesReason ? chosen?.note : undefined };
}
