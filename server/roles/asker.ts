// Serves an asker. A call is read here, admitted by `admit`, held by its `OpenAsk`, and gets its result here.
import { randomUUID } from "node:crypto";
import { isPassing } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { clip } from "../../protocol/clean-text.ts";
import { pendingResult, resultOf } from "../../protocol/result/result.ts";
import { isWithdrawal, withoutTitle } from "../../protocol/result/summary.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { AskResult, Ending } from "../../protocol/schemas/details.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { entryId } from "../../protocol/state-folder/entry-id.ts";
import { digest } from "../../protocol/state-folder/folders.ts";
import { startOf } from "../../protocol/state-folder/process-status.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { nobodyToAsk } from "../../protocol/wire/errors.ts";
import { type Admission, type Ask, admit, type Candidates, type Purpose, type Side } from "../asks/admission.ts";
import { answerTo, askFor } from "../asks/agent-waits.ts";
import type { AskService } from "../asks/ask-service.ts";
import { introductionOf } from "../asks/introduction.ts";
import { OpenAsk } from "../asks/open-ask.ts";
import { type Recalled, sameOf } from "../journal/same-questions.ts";
import { begin } from "../questionnaire/begin.ts";
import { detailsOf } from "../questionnaire/details.ts";
import { secretsOf } from "../questionnaire/secrets.ts";
import type { Methods } from "./handshake.ts";

const KEYS_REMEMBERED = 1000;

const newId = (): string => digest(randomUUID());

/** All that a socket for askers serves, so that an asker can't answer itself. `asker` throws before `initialize`. */
export const askerMethods = (asker: () => ServedAsker): Methods<"asker"> => ({
  ask: (params, signal) => asker().ask(params, signal),
  "ask/ack": (params) => asker().acknowledge(params),
});

/** The asker on one connection. */
export class ServedAsker {
  readonly side: Side;
  /** Shown when an asker gives no name of its own. */
  readonly client: string;
  readonly connection: Connection;
  readonly #service: AskService;
  /** So that `ask/ack` needs only the key on the connection that asked. */
  readonly #ids = new Map<string, string>();

  constructor(service: AskService, connection: Connection, side: Side, client: string) {
    this.#service = service;
    this.connection = connection;
    this.side = side;
    this.client = client;
  }

  async ask(params: Params<"ask">, signal: AbortSignal): Promise<AskResult> {
    const service = this.#service;
    service.followSettings();
    const ask = readAsk(this, params);
    if (ask.key !== undefined) this.#ids.set(ask.key, ask.id);
    if (this.#ids.size > KEYS_REMEMBERED) this.#ids.delete(this.#ids.keys().next().value ?? "");
    try {
      return await this.#lookUp(ask, (candidates, lastTimes) => {
        const admission = admit(ask, { ...candidates, ...service.factsFor(ask) });
        switch (admission.kind) {
          case "nobody":
            this.#beginEntry(admission, () => service.saveClosed(admission.found.id, admission.entry));
            service.journal.tidy();
            throw nobodyToAsk();
          case "auto":
          case "undelivered":
            return this.#answerAtOnce(ask, admission);
          case "ask":
          case "resume":
            return this.#awaitEnding(ask, admission, lastTimes, signal);
        }
      });
    } finally {
      await service.journal.saved();
    }
  }

  acknowledge({ key, origin, cancelled }: Params<"ask/ack">): Promise<void> {
    const id =
      (origin === undefined ? this.#ids.get(key) : undefined) ?? entryId(this.side, key, originOf(this, origin));
    if (cancelled) return this.#service.markCancelled(id);
    this.#ids.delete(key);
    return this.#service.deliveries.acknowledge(id);
  }

  /** Runs `step` with what the journal has for this ask. Steps run in the order in which their asks came. */
  #lookUp(
    { id, key, call, same, shownAs, relatedId }: Ask,
    step: (candidates: Candidates, lastTimes: Recalled["lastTimes"]) => AskResult | Promise<AskResult>,
  ): AskResult | Promise<AskResult> {
    const { journal, queue } = this.#service;
    // The index knows what was answered last time, and which missed entry has the same questions.
    let recalled: Recalled = { lastTimes: [] };
    const isOpen = (other: string): boolean => queue.find(other) !== undefined;
    const recalling = call && !isPassing(call) ? journal.recall(call, shownAs.cwd, same, isOpen) : undefined;
    const missedId = recalling?.then((found) => {
      recalled = found;
      return found.replaces;
    });
    // An ask with no key has a new id, under which nothing is stored.
    const ownId = key === undefined ? undefined : id;
    const twinId = same && key !== undefined && this.side === "host" ? entryId("socket", key, shownAs) : undefined;
    return journal.inOrder([ownId, relatedId, twinId, missedId], (lookups) => {
      const [own = { id }, related, twin, missed] = lookups.map((lookup) =>
        lookup.id === undefined ? undefined : { ...lookup, id: lookup.id, open: queue.find(lookup.id)?.entry },
      );
      return step({ own, related, twin, missed }, recalled.lastTimes);
    });
  }

  #answerAtOnce(ask: Ask, admission: Extract<Admission, { ending: Ending }>): AskResult {
    const { kind, found, entry, ending } = admission;
    const { screens, journal, deliveries } = this.#service;
    // A host that still shows it from before a restart must not say that it was withdrawn.
    const answeredOn = entry.answeredOn === screens.host.name ? undefined : entry.answeredOn;
    screens.host.release(found.id, { ending, answeredOn });
    screens.update();
    const result = resultFor(ask, admission, ending);
    if (kind === "auto") {
      // Under an id of its own, since the entry of this key may hold drafts.
      journal.saveSoon(newId(), entry);
      journal.tidy();
      this.#tellHost(ask, result);
    } else {
      this.#service.saveClosed(found.id, { ...entry, deliversIn: process.pid, sidecarStart: startOf(process.pid) });
      deliveries.expect(found.id, { asker: this, besideDialog: ask.besideDialog, witnesses: [] });
    }
    return result;
  }

  async #awaitEnding(
    ask: Ask,
    admission: Extract<Admission, { waits: boolean }>,
    lastTimes: Recalled["lastTimes"],
    signal: AbortSignal,
  ): Promise<AskResult> {
    const { found, key, entry, waits } = admission;
    const { queue, screens, deliveries } = this.#service;
    const open = queue.find(found.id) ?? this.#open(ask, admission, lastTimes);
    const tellPending = (): void =>
      this.connection.notify("ask/pending", {
        ...pendingResult(entry.call, { origin: ask.origin, key }),
        key: ask.key ?? "",
      });
    const { ending, reports } = await open.run({ ask, call: entry.call, waits, signal, tellPending }).catch((error) => {
      this.#service.tellOfJournalOnceSaved(open.id);
      throw error;
    });
    // What was left for later stays the person's until they send it.
    const isKeptBack = ending === "interrupted" && open.entry.pending && ask.waitMode !== "waits";
    const ended = isKeptBack ? { ...open.entry, ...begin(entry.call) } : open.entry;
    const result = resultFor(ask, { key, entry: ended }, ending);
    if (!reports) return result;
    const witnesses = this.side === "host" ? open.witnesses : [screens.host, ...open.witnesses];
    if (open.isAwaited) deliveries.expect(open.id, { asker: this, besideDialog: ask.besideDialog, witnesses });
    this.#tellHost(ask, result);
    // A screen's record says which command it was. Screens store no result.
    const title = ask.unstored ? open.waiting.question : result.details.title;
    const details = { ...result.details, title, origin: ask.shownAs, key: undefined };
    const awaited = (open.isAwaited && !isWithdrawal({ ending })) || undefined;
    for (const { connection, presenter } of open.witnesses) {
      connection.notify("ask/ended", {
        details,
        id: open.id,
        awaited,
        ...(presenter.editsAnswers && open.whatWasLeft),
      });
    }
    this.#service.tellOfJournalOnceSaved(open.id);
    return result;
  }

  #open(ask: Ask, admission: Admission, lastTimes: Recalled["lastTimes"]): OpenAsk {
    const { queue, journal, pushes } = this.#service;
    queue.checkRoom();
    const { id } = admission.found;
    const entry = { ...admission.entry, openIn: process.pid, sidecarStart: startOf(process.pid) };
    this.#beginEntry(admission, () => {
      if (ask.kind === "reopen") journal.saveNow(id, entry);
      else if (admission.replaces) journal.saveSoon(id, entry);
    });
    const notify = admission.kind === "ask" && !entry.notified ? pushes.settings : undefined;
    return new OpenAsk({ id, ask, entry, introduction: introductionOf(ask, entry, notify, lastTimes) }, this.#service);
  }

  /** Makes way in the journal for a new entry. The disk must have its drafts before it loses the one that it replaces. */
  #beginEntry({ found, overwritten, replaces }: Admission, save: () => void): void {
    const { journal, deliveries } = this.#service;
    if (overwritten) this.#service.saveClosed(newId(), overwritten);
    deliveries.forget(found.id);
    journal.begin(found.id, found);
    save();
    if (replaces) journal.replaceSoon(replaces.id, { ...replaces.entry, dismissed: true });
  }

  /** The host keeps a transcript of what its person answered for others. */
  #tellHost({ side, readByModel }: Ask, { details }: AskResult): void {
    if (side === "host") return;
    const { connection } = this.#service.screens.host;
    connection.notify("ask/ended", { details: { ...details, readByModel: readByModel === false ? false : undefined } });
  }
}

function resultFor(
  { origin, agentWait }: Ask,
  { key, entry }: Pick<Admission, "key" | "entry">,
  ending: Ending,
): Result<"ask"> {
  const { answeredOn, answers } = entry;
  const result = resultOf({ ...detailsOf(entry, ending), answeredOn, origin, key }, secretsOf(answers));
  return { ...result, answer: agentWait && answerTo(agentWait, result.details) };
}

type Identity = Pick<ServedAsker, "side" | "client">;

/** The one place where the flags of `ask` are read. Throws if the call is refused. */
export function readAsk(asker: Identity, params: Params<"ask">): Ask {
  const { arguments: raw, reopen, joins, startsFrom, takesLateAnswer, pending, ...fields } = params;
  const { side, client } = asker;
  const origin = originOf(asker, params.origin);
  // A key is the asker's own: the same one from another side or origin names another questionnaire.
  const idOf = (key: string = randomUUID()): string => entryId(side, key, origin);
  const onSocket = (key: string): string => entryId("socket", key, originOf({ side: "socket", client: "" }, origin));
  const { key } = params;
  const purpose: Purpose = reopen
    ? { kind: "reopen", arguments: raw, relatedId: side === "host" && key !== undefined ? onSocket(key) : undefined }
    : joins !== undefined
      ? { kind: "join", joinedKey: joins, relatedId: idOf(joins) }
      : { kind: "call", relatedId: startsFrom === undefined ? undefined : idOf(startsFrom) };
  // Other screens need a name and a folder even for the host's own ask. The host runs in the sidecar's folder.
  const { name, cwd } = { ...origin, ...params.shownAs };
  const shownAs = clipped({ name: name || client, cwd: cwd || (side === "host" ? ownFolder() : undefined) });
  const { call, ...ofWait } = params.agentWait
    ? askFor(params.agentWait, params, shownAs.name ?? "")
    : { call: reopen || raw === undefined ? undefined : readOrRefuse(raw) };
  // On a socket, `shownAs` or an adapter may add a session's title. A title can change, and the drafts must still be found.
  const draftsOf =
    side === "socket"
      ? { ...shownAs, name: params.agentWait ? withoutTitle(origin?.name ?? "") : origin?.name }
      : shownAs;
  return {
    ...fields,
    ...ofWait,
    ...purpose,
    ...{ side, id: idOf(key), call, origin, shownAs, same: call && sameOf(call, draftsOf, params) },
    // Without a key, a late result could not be found again.
    waitMode: !takesLateAnswer || key === undefined ? "waits" : pending ? "hasGoneOn" : "mayGoOn",
    byPerson: reopen || params.byPerson,
  };
}

const clipped = ({ name, cwd }: Origin): Origin => ({ name: name && clip(name, 200), cwd: cwd && clip(cwd, 1000) });

/** An asker on a socket always has an origin. */
function originOf({ side, client }: Identity, given: Params<"ask">["origin"]): Origin | undefined {
  const { name, cwd }: Origin = typeof given === "string" ? { name: given } : (given ?? {});
  if (side === "socket") return clipped({ name: name || client, cwd });
  return name || cwd ? clipped({ name: name || undefined, cwd }) : undefined;
}

/** Undefined if the working folder has been deleted. */
function ownFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}
