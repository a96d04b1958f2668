// One thread's waits, from the daemon's word of them until they are settled.
import { setTimeout as sleep } from "node:timers/promises";
import { BY_THE_PERSON } from "../../../client/sidecar/asker.ts";
import { noteFault } from "../../../client/waits/adapter-faults.ts";
import { type AnsweredWait, isListed, reportWait, type WaitReport } from "../../../client/waits/report-wait.ts";
import { fieldsIn, recordsIn } from "../../../protocol/plain-data.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { STARTER } from "../../own-sidecar.ts";
import type { Daemon, DaemonFields, DaemonMessage } from "./daemon.ts";
import { readOurEntry } from "./our-entry.ts";
import { startedAt } from "./processes.ts";
import { FOR_PROGRAMS, promptFor, whyReadOnly } from "./requests.ts";
import {
  conversationOf,
  isConversation,
  keepsCommandsFromScreens,
  LAST_TURN,
  lastTextOf,
  originOfThread,
  readLastTurn,
  readThread,
  terminalOfThread,
  waitsForPerson,
} from "./threads.ts";

const CHECK_TERMINAL_MS = 500;
/** The daemon tells of a refusal within milliseconds of the answer. Of a command that runs, it may tell nothing. */
const OUTCOME_MS = 1500;
/** A denial ends Codex's turn, and the person who denied is not at its terminal. */
const AFTER_DENIAL = "Codex stopped at your denial. What should it do instead?";

/** A thread as it is this moment. Its turn also has the items that are not stored yet. */
interface Snapshot {
  thread: DaemonFields;
  turn: DaemonFields;
  sandbox: unknown;
}

interface Listing {
  snapshot: Snapshot;
  terminal: number;
  wait: WaitReport["wait"];
  key: string;
  over: AbortSignal;
  /** Gives Codex the answer, and resolves with whether Codex took it. */
  deliver(answered: AnsweredWait): Promise<boolean>;
}

interface OpenRequest {
  itemId: unknown;
  /** Aborted once anybody has answered. */
  over: AbortController;
  /** Set while we wait to learn whose answer came first. */
  hearOutcome?(isRefused: boolean): void;
}

export class WatchedThread {
  readonly #daemon: Daemon;
  readonly #id: string;
  readonly #failed: (error: unknown) => void;
  readonly #requests = new Map<unknown, OpenRequest>();
  #status: DaemonFields | undefined;
  #endedTurn: { over: AbortController; terminal?: number } | undefined;
  #isFollowed = false;
  /** The turn that a Deny from our screens has ended. */
  #deniedTurn: unknown;

  constructor(daemon: Daemon, id: string, failed: (error: unknown) => void) {
    this.#daemon = daemon;
    this.#id = id;
    // The daemon refuses a request about a thread that it has unloaded meanwhile.
    this.#failed = (error) => this.#status?.type === "notLoaded" || failed(error);
  }

  /** The terminal that this thread's ended turn is listed for. */
  get idleTerminal(): number | undefined {
    return this.#endedTurn?.terminal;
  }

  /** Lists what the thread was waiting for before the adapter started. */
  async catchUp(): Promise<void> {
    const status = fieldsIn((await readThread(this.#daemon, this.#id)).status);
    if (!this.#status) this.#changeStatus(status);
    // A turn may have ended since the adapter connected, without its start having been heard.
    if (this.#status?.type === "idle" && !this.#endedTurn) await this.#listEndedTurn();
  }

  hear(message: DaemonMessage): void {
    const { method, params, id } = message;
    if (id !== undefined) this.#listRequest(message).catch(this.#failed);
    else if (method === "thread/status/changed") this.#changeStatus(fieldsIn(params.status));
    else if (method === "serverRequest/resolved") this.#requests.get(params.requestId)?.over.abort(BY_THE_PERSON);
    else if (method === "item/completed") {
      const { id: itemId, status } = fieldsIn(params.item);
      for (const open of this.#requests.values()) if (open.itemId === itemId) open.hearOutcome?.(status === "declined");
    } else if (method === "turn/completed") {
      for (const open of this.#requests.values()) open.hearOutcome?.(fieldsIn(params.turn).status === "interrupted");
      // The daemon has every client follow a new subagent, unasked.
      this.#isFollowed = true;
      this.#letGo();
    }
  }

  withdrawEndedTurn(): void {
    this.#endedTurn?.over.abort(BY_THE_PERSON);
    this.#endedTurn = undefined;
  }

  #changeStatus(status: DaemonFields): void {
    const before = this.#status?.type;
    this.#status = status;
    if (status.type !== "idle") this.withdrawEndedTurn();
    else if (before === "active") this.#listEndedTurn().catch(this.#failed);
    // The daemon sends a new follower the requests that are open.
    if (waitsForPerson(status)) return void this.#follow({}).catch(this.#failed);
    for (const { over } of this.#requests.values()) over.abort(BY_THE_PERSON);
    this.#letGo();
  }

  async #follow(more: object): Promise<DaemonFields> {
    // Resuming a thread that is not loaded would load it.
    if (this.#status?.type === "notLoaded") return {};
    const resumed = await this.#daemon.request("thread/resume", { threadId: this.#id, excludeTurns: true, ...more });
    this.#isFollowed = true;
    this.#letGo();
    return resumed;
  }

  /** We follow a thread only while it has a request, because the daemon never unloads a thread that has a follower. */
  #letGo(): void {
    if (!this.#isFollowed || this.#requests.size > 0 || waitsForPerson(this.#status)) return;
    this.#isFollowed = false;
    this.#daemon.request("thread/unsubscribe", { threadId: this.#id }).catch(this.#failed);
  }

  async #snapshot(): Promise<Snapshot> {
    const { thread, sandbox, initialTurnsPage } = await this.#follow({ initialTurnsPage: LAST_TURN });
    return { thread: fieldsIn(thread), sandbox, turn: recordsIn(fieldsIn(initialTurnsPage).data)[0] ?? {} };
  }

  async #terminal(thread: DaemonFields): Promise<number | undefined> {
    const terminal = await terminalOfThread(this.#daemon, thread);
    if (terminal === "unknown" && thread.originator === "codex-tui") {
      noteFault("codex", "Its daemon did not say which terminal has a session, so that session is not listed.");
    }
    return typeof terminal === "number" ? terminal : undefined;
  }

  async #list({ snapshot: { thread, turn }, terminal: pid, wait, key, over, deliver }: Listing): Promise<void> {
    const gone = new AbortController();
    // No event tells of the end of a process that is not our child.
    const timer = setInterval(() => isRunning(pid) || gone.abort(), CHECK_TERMINAL_MS);
    const report: WaitReport = {
      agent: "codex",
      origin: originOfThread(thread),
      pid,
      lastMessage: lastTextOf(turn, "agentMessage"),
      wait,
      key: `codex/${turn.id}/${key}`,
      howToGoOn: `Answer in Codex. If it has quit, run \`codex resume ${conversationOf(thread)}\` in that folder.`,
    };
    const answered = await reportWait(STARTER, report, AbortSignal.any([over, gone.signal]));
    clearInterval(timer);
    let isTaken = false;
    try {
      if (answered && isRunning(pid)) isTaken = await deliver(answered);
    } finally {
      if (isTaken) await answered?.taken();
      else answered?.notTaken();
    }
  }

  async #listRequest(request: DaemonMessage): Promise<void> {
    const { method, params, id } = request;
    if (this.#requests.has(id) || FOR_PROGRAMS.includes(method)) return;
    const open: OpenRequest = { itemId: params.itemId, over: new AbortController() };
    const over = open.over.signal;
    const settled = new Promise((resolve) => over.addEventListener("abort", resolve));
    this.#requests.set(id, open);
    try {
      const [snapshot, entry] = await Promise.all([this.#snapshot(), readOurEntry(this.#daemon)]);
      if (!waitsForPerson(snapshot.thread.status)) open.over.abort();
      const terminal = entry && !over.aborted && (await this.#terminal(snapshot.thread));
      if (!terminal) return;
      const item = recordsIn(snapshot.turn.items).find((each) => each.id === params.itemId) ?? {};
      const prompt = promptFor(method, params, { item, ourServer: entry.server });
      if (!prompt) return noteFault("codex", "Its daemon sent a request that this release does not know.");
      const { wait, resultFor } = prompt;
      const readOnly = whyReadOnly(wait, snapshot.thread, entry);
      const deliver = async (answered: AnsweredWait): Promise<boolean> => {
        // This round trip also brings the word of an answer that the terminal has given meanwhile.
        const now = await readOurEntry(this.#daemon);
        if (over.aborted || !resultFor || !now || whyReadOnly(wait, snapshot.thread, now)) return false;
        const isRefused = new Promise<boolean>((resolve) => (open.hearOutcome = resolve));
        if (answered.answer.kind === "deny") this.#deniedTurn = snapshot.turn.id;
        this.#daemon.respond(id, resultFor(answered));
        await settled;
        if (wait.kind !== "approval") return true;
        // The daemon does not say whose answer it took, so ours counts if the approval went our way.
        return (await Promise.race([isRefused, sleep(OUTCOME_MS, false)])) === (answered.answer.kind === "deny");
      };
      await this.#list({ snapshot, terminal, wait: { ...wait, readOnly }, key: `${id}`, over, deliver });
    } finally {
      // The daemon sends an open request again with each snapshot, and a dismissed one must not come back.
      void settled.then(() => {
        this.#requests.delete(id);
        this.#letGo();
      });
    }
  }

  async #mayReply({ sandbox }: Snapshot): Promise<boolean> {
    const entry = await readOurEntry(this.#daemon);
    return entry !== undefined && (entry.approvals || keepsCommandsFromScreens(sandbox));
  }

  async #listEndedTurn(): Promise<void> {
    const ended: { over: AbortController; terminal?: number } = { over: new AbortController() };
    const over = ended.over.signal;
    this.#endedTurn = ended;
    const thread = await readThread(this.#daemon, this.#id);
    // A thread has no list of turns before its first message.
    if (!isConversation(thread) || !thread.preview) return;
    const turn = await readLastTurn(this.#daemon, this.#id);
    const isDenied = turn.status === "interrupted" && turn.id === this.#deniedTurn;
    const plan = !isDenied && lastTextOf(turn, "plan");
    // "Implement this plan?" is the terminal's own question. It stays open whatever another client does.
    const wait: WaitReport["wait"] = plan
      ? { kind: "plan", plan, readOnly: "agentCannot" }
      : { kind: "reply", question: isDenied ? AFTER_DENIAL : undefined };
    if (
      (turn.status !== "completed" && !isDenied) ||
      !isListed({ wait, lastMessage: lastTextOf(turn, "agentMessage") })
    )
      return;
    const terminal = (await readOurEntry(this.#daemon)) && (await this.#terminal(thread));
    // A session that was resumed after its last turn has the person in front of it.
    if (!terminal || over.aborted || (Number(turn.completedAt) + 1) * 1000 < startedAt(terminal)) return;
    ended.terminal = terminal;
    const snapshot = { ...(await this.#snapshot()), turn };
    const deliver = async ({ answer }: AnsweredWait): Promise<boolean> => {
      if (answer.kind !== "text" || !(await this.#mayReply(await this.#snapshot())) || over.aborted) return false;
      // With no other parameter, the turn keeps the thread's mode, model and sandbox.
      await this.#daemon.request("turn/start", { threadId: this.#id, input: [{ type: "text", text: answer.text }] });
      return true;
    };
    const readOnly = wait.readOnly ?? ((await this.#mayReply(snapshot)) ? undefined : "needsFlag");
    await this.#list({ snapshot, terminal, wait: { ...wait, readOnly }, key: wait.kind, over, deliver });
  }
}
