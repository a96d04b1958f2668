// What the plugin and a hook say to each other, as lines of JSON on the hook's stdin and stdout.

/** An opencode that runs through an upgrade keeps its plugin, and starts the new release's hook. */
export const MESSAGES_VERSION = 1;

/** An event of the plugin's own: the person has left this session for a new one. */
export const SESSION_LEFT = "ask-sidecar.session.left";

export interface OpencodeEvent {
  type: string;
  properties: {
    sessionID?: string;
    requestID?: string;
    status?: { type: string };
    info?: { revert?: unknown };
    part?: { id: string; sessionID: string; tool?: string; state?: { status: string; input: unknown } };
  };
}

/** The hook checks the rest of its shape. It can't fetch the request, since `permission.list` fails for some tools. */
export interface PendingRequest {
  id: string;
  tool?: { messageID: string; callID: string };
}

/** Why a hook was started. */
export type Occasion =
  | { kind: "permission" | "question"; sessionID: string; request: PendingRequest }
  | { kind: "turnEnded"; sessionID: string }
  | { kind: "pluginFailed"; sessionID?: undefined };

/** The first line that a hook reads. */
export interface HookStart {
  version: number;
  pid: number;
  occasion: Occasion;
}

/** A hook has the plugin call `api.client[group][method](parameters)`, one call at a time. */
export interface ClientCall {
  group: string;
  method: string;
  parameters: object;
}

export interface ClientResult {
  isOk: boolean;
  /** The HTTP status, if opencode replied. */
  status?: number;
  data?: unknown;
}

/** Each later line that a hook reads. Its stdin ends when opencode quits. */
export type PluginMessage = { event: OpencodeEvent } | { result: ClientResult };
