import { once } from "node:events";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  inputResponse,
} from "@modelcontextprotocol/server";
import type { Handlers } from "../../protocol/wire/connection.ts";
import { nobodyToAsk } from "../../protocol/wire/errors.ts";
import { FORM_CALL_FIELD, resultFromElsewhere } from "./answered-elsewhere.ts";
import type { ClientForms, ToolCall } from "./client-forms.ts";
import { askerOf, formSidecar, presenterFor } from "./client-forms.ts";
import { Drafts } from "./drafts.ts";
import { type Elicited, elicitationOf, replyOf } from "./elicitation.ts";
import type { LaidOutForm, Layout } from "./layouts/layout.ts";

const INPUT_NAME = "answers";

/**
 * The state that the client returns: the questionnaire's id, when its form was sent, and whether a person saw an
 * earlier form.
 */
function readState(state: string): { id: string; sentAt: number; wasSeen: boolean } {
  const [id = "", sentAt, wasSeen] = state.split("@");
  return { id, sentAt: Number(sentAt) || 0, wasSeen: wasSeen === "true" };
}

/** The SDK validates these, but does not type them. */
interface Envelope {
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

interface Round {
  readonly layout: Layout;
  /** The user's answer to the form of the round before. */
  elicited?: Elicited;
  /** How long that answer took. */
  readonly afterMs: number;
  /** A person has replied to a form of this call. */
  wasSeen: boolean;
  /** The form that the next round must answer. */
  unanswered?: LaidOutForm;
  readonly pause: AbortController;
}

/**
 * MCP from 2026-07-28: the form is the result of the tool call, and the client calls again with the answers. A client
 * may never do so, so between rounds the questionnaire rests in the journal and holds up no other.
 */
export function formsByRetry(): ClientForms {
  const drafts = new Drafts({ afterChat: false });
  let current: Round;
  let lastRound: Promise<unknown> = Promise.resolve();
  const showForm: Handlers["dialog/form"] = async (dialog, withdrawn) => {
    const form = current.layout.of(dialog);
    const { elicited } = current;
    current.elicited = undefined;
    if (elicited) {
      const reply = replyOf(form, elicited, current.afterMs);
      current.wasSeen = true;
      return reply;
    }
    current.unanswered = form;
    current.pause.abort();
    if (!withdrawn.aborted) await once(withdrawn, "abort");
    return { action: "dismiss" };
  };
  // The server can't withdraw this kind of form. So the question is not shared with other screens, and has no
  // countdown.
  const sidecar = formSidecar(showForm, false);
  sidecar.configure({ timeouts: false });

  async function play(call: ToolCall, arrivedAt: number): ReturnType<ClientForms["ask"]> {
    const { request, client } = call;
    const resumed = request.requestState<string>();
    const { id, sentAt, wasSeen } = readState(resumed ?? crypto.randomUUID());
    const response = inputResponse(request.inputResponses, INPUT_NAME);
    const round: Round = { layout: client.layout, pause: new AbortController(), afterMs: arrivedAt - sentAt, wasSeen };
    if (resumed !== undefined && response.kind === "elicit") round.elicited = response;
    const key = `mcp/${id}`;
    const fromElsewhere = client.adapter && resultFromElsewhere(round.elicited);
    if (fromElsewhere) {
      await sidecar.acknowledge({ key, cancelled: true });
      return fromElsewhere;
    }
    current = round;
    sidecar.configure({ presenter: presenterFor(client) });
    const result = await drafts.ask(sidecar, call, { key, shownAs: askerOf(call), rests: true }, round.pause.signal);
    if (round.unanswered) {
      const forAdapter = client.adapter && { _meta: { [FORM_CALL_FIELD]: JSON.stringify(call.arguments) } };
      const form = { ...elicitationOf(round.unanswered), ...forAdapter };
      const inputRequests = { [INPUT_NAME]: inputRequired.elicit(form) };
      return inputRequired({ inputRequests, requestState: `${id}@${Date.now()}@${round.wasSeen}` });
    }
    if (result.details.ending !== "interrupted") return result;
    // The person closed the form, so stop keeping the questionnaire for another round.
    await sidecar.acknowledge({ key, cancelled: true });
    // A form that nobody saw still ends as interrupted if it holds an earlier call's drafts. Treat that as nobody to
    // ask.
    if (!round.wasSeen) throw nobodyToAsk();
    return result;
  }

  return {
    isOffered({ request }) {
      const envelope: Envelope | undefined = request.envelope;
      const elicitation = envelope?.[CLIENT_CAPABILITIES_META_KEY]?.elicitation;
      // An empty capability means forms, as it did before there were other modes.
      return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
    },
    /** Rounds run one at a time, so each form from the sidecar belongs to `current`. No round waits for a person. */
    ask(call) {
      const arrivedAt = Date.now();
      const round = lastRound.then(() => play(call, arrivedAt));
      lastRound = round.catch(() => {});
      return round;
    },
    stop: () => sidecar.stop(),
  };
}
