import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { cleanLine, clip } from "../protocol/clean-text.ts";
import { messageOf } from "../protocol/errors.ts";
import { findRung, type Rung } from "../protocol/host/ladder.ts";
import { Sidecar } from "../protocol/host/sidecar.ts";
import { SocketAsker } from "../protocol/host/socket-asker.ts";
import { PROTOCOL_VERSION } from "../protocol/limits.ts";
import { inboxPath, journalDirectory, privacyFault, SOCKET_VARIABLE } from "../protocol/paths.ts";
import { askerIn } from "../protocol/summary.ts";
import { VERSION } from "../protocol/version.ts";
import { type Reading, savedQuestionnaires } from "../server/journal/files.ts";
import { statusOf } from "../server/journal/status.ts";
import { CLIENT, commandRung } from "./person.ts";
import { SIDECAR_SCRIPT } from "./sidecar-script.ts";

const SAVED_SHOWN = 10;
const BUG_REPORT = "For a bug report, set ASK_SIDECAR_LOG=FILE for the agent, repeat the fault, and attach that trace.";

const WHO: Record<Rung["kind"], string> = {
  screen: "you, in this terminal",
  parent: "the parent's screen",
  driver: "the program that drives it",
  inbox: "the inbox",
  nobody: "nobody; run `ask-sidecar inbox` in a terminal",
};

const who = (rung: Rung): string =>
  "fault" in rung && rung.fault ? "nobody, until the fault above is mended" : WHO[rung.kind];

interface Finding {
  text: string;
  isFault?: true;
}

async function sidecarFinding(): Promise<Finding> {
  const sidecar = new Sidecar({ script: SIDECAR_SCRIPT, client: CLIENT, presenter: { presents: "nothing" } });
  try {
    if (!existsSync(SIDECAR_SCRIPT)) {
      throw new Error("it is missing. Install the package again, or run `npm run build`");
    }
    const { server } = await sidecar.start();
    return { text: `${SIDECAR_SCRIPT} (${server.version}, starts)` };
  } catch (error) {
    return { text: `${SIDECAR_SCRIPT} does not start: ${messageOf(error)}`, isFault: true };
  } finally {
    await sidecar.stop();
  }
}

function journalFinding(): Finding {
  const folder = journalDirectory();
  let nearest = folder;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    // The slash makes a file in the folder's place an error.
    accessSync(`${nearest}/`, constants.W_OK);
    return { text: folder };
  } catch (error) {
    const fix = "Fix it, or name another folder in ASK_SIDECAR_STATE_DIR";
    return { text: `${folder} can't be written (${messageOf(error)}). ${fix}`, isFault: true };
  }
}

async function socketFinding(path: string): Promise<Finding> {
  const presence = await new SocketAsker(path, CLIENT).inspect();
  if (presence.kind === "listening") return { text: `${path} (listening${presence.auto ? ", auto mode" : ""})` };
  if (presence.kind === "faulty") return { text: presence.fault, isFault: true };
  // Nothing could start to listen there either.
  const fault = existsSync(dirname(path)) ? privacyFault(path) : undefined;
  return fault ? { text: `${path} is refused: ${fault}`, isFault: true } : { text: `${path} (not running)` };
}

function described(reading: Reading, savedAt: number): string {
  if (reading.kind === "missing") return "deleted just now";
  if (reading.kind !== "found") return `unreadable: ${reading.path} (${reading.cause})`;
  const { call, origin } = reading.stored;
  const asker = askerIn(origin);
  return `[${statusOf(reading.stored, savedAt)}] ${asker ? `${asker}: ` : ""}${clip(cleanLine(call.questions[0]?.question ?? ""), 60)}`;
}

async function savedLines(): Promise<string[]> {
  try {
    const saved = await savedQuestionnaires();
    const lines = await Promise.all(
      saved.slice(0, SAVED_SHOWN).map(async ({ savedAt, read }) => {
        return `  ${new Date(savedAt).toLocaleString()}  ${cleanLine(described(await read(), savedAt))}`;
      }),
    );
    const newest = saved.length > SAVED_SHOWN ? `, the newest ${SAVED_SHOWN}:` : "";
    return [`Saved questionnaires: ${saved.length}${newest}`, ...lines];
  } catch (error) {
    return [`Saved questionnaires can't be listed: ${cleanLine(messageOf(error))}`];
  }
}

export async function runDoctor(): Promise<void> {
  const parent = process.env[SOCKET_VARIABLE];
  // Together, since each waits for a sidecar that does not reply.
  const [atParent, atInbox, here, headless] = await Promise.all([
    parent ? socketFinding(parent) : { text: `none (${SOCKET_VARIABLE} is not set)` },
    socketFinding(inboxPath()),
    commandRung(),
    findRung({ client: CLIENT, screen: false, driver: false }),
  ]);
  const findings: [string, Finding][] = [
    ["ask-sidecar", { text: `${VERSION}, protocol ${PROTOCOL_VERSION}` }],
    ["Node.js", { text: `${process.versions.node} on ${process.platform} ${process.arch}, ${process.execPath}` }],
    ["Sidecar", await sidecarFinding()],
    ["Journal", journalFinding()],
    ["Parent", atParent],
    ["Inbox", atInbox],
    ["`ask` here asks", { text: who(here) }],
    ["A headless agent asks", { text: who(headless) }],
  ];
  const width = Math.max(...findings.map(([name]) => name.length));
  const lines = findings.map(
    ([name, { text, isFault }]) => `${name.padEnd(width)}  ${isFault ? "✗ " : ""}${cleanLine(text)}`,
  );
  process.stdout.write([...lines, "", ...(await savedLines()), "", BUG_REPORT, ""].join("\n"));
  if (findings.some(([, { isFault }]) => isFault)) process.exitCode = 1;
}
