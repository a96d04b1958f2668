// The handshake with a sidecar that another program started.
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { FEATURES, PROTOCOL_VERSION, VERSION } from "../../protocol/constants.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { type Connection, connect } from "../../protocol/wire/connection.ts";
import { Disconnected, isFailure, isNobodyListening, messageOf } from "../../protocol/wire/errors.ts";
import { connectPrivately } from "../../protocol/wire/pipe-owner.ts";
import { privacyFault } from "../../protocol/wire/socket-paths.ts";

const HANDSHAKE_MS = 5000;
const CAUSE_CHARACTERS = 300;
const RESTART = "Restart the program that listens there.";

/** What an asker finds at a socket. */
export type Presence =
  | ({ kind: "listening" } & Result<"initialize">)
  | { kind: "absent" }
  /** `fault` gives the cause and the fix. `mayPass` is set while the sidecar is being replaced. */
  | { kind: "faulty"; fault: string; mayPass?: boolean; isSilent?: boolean; server?: Result<"initialize">["server"] };

export type Greeted =
  | Exclude<Presence, { kind: "listening" }>
  | (Extract<Presence, { kind: "listening" }> & { connection: Connection; stream: Socket });

/** The other end's words, fit to stand in brackets. */
const quoted = (text: string): string => clip(cleanLine(text), CAUSE_CHARACTERS).replace(/\.$/, "");

/** The other end is of a release that this one can't work with. The message is a clause, and then the fix. */
class OtherRelease extends Error {
  readonly server: Result<"initialize">["server"] | undefined;

  constructor(theirs: string, server?: Result<"initialize">["server"]) {
    super(
      `it is of another release of pi-ask-sidecar (${quoted(theirs)}; this program is ${VERSION}). ` +
        "Its questions are still on its own screen. Restart that pi, editor, `inbox` or `web`, and if that does not " +
        "help, install the same release for both",
    );
    this.server = server;
  }
}

/**
 * The one check for mixed releases. A sidecar that lacks a feature might store a secret, or let a script take "Yes, but
 * only staging" for a Yes, so it is sent nothing more.
 */
export async function shakeHands(
  connection: Connection,
  hello: Omit<Params<"initialize">, "protocolVersion">,
): Promise<Result<"initialize">> {
  const welcome = await connection
    .request("initialize", { protocolVersion: PROTOCOL_VERSION, ...hello })
    .catch((error) =>
      Promise.reject(isFailure(error, "unsupportedVersion") ? new OtherRelease(messageOf(error)) : error),
    );
  const { protocolVersion, features, server } = welcome;
  if (protocolVersion === PROTOCOL_VERSION && FEATURES.every((name) => features?.includes(name))) return welcome;
  throw new OtherRelease(`it is ${server.version}`, server);
}

/** The caller closes the connection. */
export async function greet(path: string, client: string, patienceMs = HANDSHAKE_MS): Promise<Greeted> {
  const refused = privacyFault(path);
  if (refused)
    return existsSync(path) ? { kind: "faulty", fault: `${path} is refused: ${refused}.` } : { kind: "absent" };
  const stream = connectPrivately(path);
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
    const welcome = await shakeHands(connection, { client: { name: client }, presents: "nothing" });
    return { ...welcome, kind: "listening", connection, stream };
  } catch (error) {
    connection.close();
    if (isNobodyListening(cause)) return { kind: "absent" };
    if (error instanceof OtherRelease)
      return { kind: "faulty", fault: `The sidecar at ${path} can't be used: ${error.message}.`, server: error.server };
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
