// An asker's handshake with whatever listens at a socket.
import { existsSync } from "node:fs";
import { createConnection, type Socket } from "node:net";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { PROTOCOL_VERSION, VERSION } from "../../protocol/constants.ts";
import type { Result } from "../../protocol/schemas/methods.ts";
import { type Connection, connect } from "../../protocol/wire/connection.ts";
import { Disconnected, isFailure, isNobodyListening, messageOf } from "../../protocol/wire/errors.ts";
import { privacyFault } from "../../protocol/wire/socket-paths.ts";

const HANDSHAKE_MS = 5000;
const CAUSE_CHARACTERS = 300;
const RESTART = "Restart the program that listens there.";
export const UPDATE = "Install the same release of pi-ask-sidecar at both ends, and restart them.";

/** What an asker finds at a socket. */
export type Presence =
  | ({ kind: "listening" } & Result<"initialize">)
  | { kind: "absent" }
  /** `fault` gives the cause and the fix. A sidecar that is being replaced has one that `mayPass`. */
  | { kind: "faulty"; fault: string; mayPass?: boolean; isSilent?: boolean };

export type Greeted =
  | Exclude<Presence, { kind: "listening" }>
  | (Extract<Presence, { kind: "listening" }> & { connection: Connection; stream: Socket });

/** The other end's words, fit to stand in brackets. */
const quoted = (text: string): string => clip(cleanLine(text), CAUSE_CHARACTERS).replace(/\.$/, "");

function mismatch(path: string, theirs: string): Greeted {
  const ours = `version ${PROTOCOL_VERSION}, which this asker (${VERSION}) speaks`;
  const fault = `The sidecar at ${path} does not speak protocol ${ours} (${quoted(theirs)}). ${UPDATE}`;
  return { kind: "faulty", fault };
}

/** The caller closes the connection. */
export async function greet(path: string, client: string, patienceMs = HANDSHAKE_MS): Promise<Greeted> {
  const refused = privacyFault(path);
  if (refused)
    return existsSync(path) ? { kind: "faulty", fault: `${path} is refused: ${refused}.` } : { kind: "absent" };
  const stream = createConnection(path);
  let cause: unknown;
  let isSilent = false;
  stream.once("error", (error) => {
    cause ??= error;
  });
  const connection = connect({ input: stream, output: stream }, {});
  void connection.closed.then(() => stream.destroy());
  const silence = setTimeout(() => {
    isSilent = true;
    cause ??= `It sent no reply in ${patienceMs / 1000} s.`;
    connection.close();
  }, patienceMs);
  try {
    const hello = { protocolVersion: PROTOCOL_VERSION, client: { name: client }, presents: "nothing" } as const;
    const welcome = await connection.request("initialize", hello);
    if (welcome.protocolVersion === PROTOCOL_VERSION) return { ...welcome, kind: "listening", connection, stream };
    connection.close();
    return mismatch(path, `It is ${welcome.server.version}, with protocol version ${welcome.protocolVersion}.`);
  } catch (error) {
    connection.close();
    if (isNobodyListening(cause)) return { kind: "absent" };
    if (isFailure(error, "unsupportedVersion")) return mismatch(path, `It says: ${messageOf(error)}`);
    const fault = `The sidecar at ${path} did not accept a connection (${quoted(messageOf(cause ?? error))}). ${RESTART}`;
    return { kind: "faulty", fault, mayPass: error instanceof Disconnected, isSilent };
  } finally {
    clearTimeout(silence);
  }
}

export async function inspect(path: string, client: string, patienceMs?: number): Promise<Presence> {
  const greeted = await greet(path, client, patienceMs);
  if (greeted.kind === "listening") greeted.connection.close();
  return greeted;
}
