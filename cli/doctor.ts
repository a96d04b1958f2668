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
import { CLIENT, commandRung } from "./person.ts";
import { SIDECAR_SCRIPT } from "./sidecar-script.ts";

const SAVED_SHOWN = 10;

const WHO: Record<Rung["kind"], string> = {
  screen: "you, in this terminal",
  parent: "the parent's screen",
  driver: "the program that drives it",
  inbox: "the inbox",
  nobody: "nobody; run `ask-sidecar inbox` in a terminal",
};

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
  const mode = await new SocketAsker(path, CLIENT).probe();
  if (mode) return { text: `${path} (listening${mode.auto ? ", auto mode" : ""})` };
  const fault = existsSync(dirname(path)) ? privacyFault(path) : undefined;
  return fault ? { text: `${path} is refused: ${fault}`, isFault: true } : { text: `${path} (not running)` };
}

function described(reading: Reading, path: string): string {
  if (reading.kind !== "entry") {
    return `unreadable: ${path}${reading.kind === "unreadable" ? ` (${reading.cause})` : ""}`;
  }
  const { state, acknowledged, call, origin } = reading.entry;
  const status = state.ending ?? "open";
  const undelivered = state.ending && state.ending !== "interrupted" && !acknowledged ? ", not delivered" : "";
  const asker = askerIn(origin);
  return `[${status}${undelivered}] ${asker ? `${asker}: ` : ""}${clip(cleanLine(call.questions[0]?.question ?? ""), 60)}`;
}

function savedLines(): string[] {
  try {
    const saved = savedQuestionnaires();
    const lines = saved.slice(0, SAVED_SHOWN).map(({ path, savedAt, reading }) => {
      return `  ${new Date(savedAt).toLocaleString()}  ${cleanLine(described(reading, path))}`;
    });
    const newest = saved.length > SAVED_SHOWN ? `, the newest ${SAVED_SHOWN}:` : "";
    return [`Saved questionnaires: ${saved.length}${newest}`, ...lines];
  } catch (error) {
    return [`Saved questionnaires can't be listed: ${cleanLine(messageOf(error))}`];
  }
}

export async function runDoctor(): Promise<void> {
  const parent = process.env[SOCKET_VARIABLE];
  const headless = await findRung({ client: CLIENT, screen: false, driver: false });
  const findings: [string, Finding][] = [
    ["ask-sidecar", { text: `${VERSION}, protocol ${PROTOCOL_VERSION}` }],
    ["Node.js", { text: `${process.versions.node} on ${process.platform} ${process.arch}, ${process.execPath}` }],
    ["Sidecar", await sidecarFinding()],
    ["Journal", journalFinding()],
    ["Parent", parent ? await socketFinding(parent) : { text: `none (${SOCKET_VARIABLE} is not set)` }],
    ["Inbox", await socketFinding(inboxPath())],
    ["`ask` here asks", { text: WHO[(await commandRung()).kind] }],
    ["A headless agent asks", { text: WHO[headless.kind] }],
  ];
  const width = Math.max(...findings.map(([name]) => name.length));
  const lines = findings.map(
    ([name, { text, isFault }]) => `${name.padEnd(width)}  ${isFault ? "✗ " : ""}${cleanLine(text)}`,
  );
  process.stdout.write([...lines, "", ...savedLines(), ""].join("\n"));
  if (findings.some(([, { isFault }]) => isFault)) process.exitCode = 1;
}
