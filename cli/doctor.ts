import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { listWaiting } from "../client/inbox/list-waiting.ts";
import { inspect } from "../client/sidecar/greeting.ts";
import { findRoute, type Route } from "../client/sidecar/route.ts";
import { Sidecar } from "../client/sidecar/sidecar.ts";
import { reviveService } from "../protocol/background/service.ts";
import { isBuildServer } from "../protocol/background/service-state.ts";
import { cleanLine, clip } from "../protocol/clean-text.ts";
import { isNewer, PROTOCOL_VERSION, VERSION } from "../protocol/constants.ts";
import { askerIn } from "../protocol/result/summary.ts";
import type { JournalItem } from "../protocol/schemas/journal.ts";
import type { Result } from "../protocol/schemas/methods.ts";
import { loadSharedSettings, sharedSettingsPath } from "../protocol/settings/shared.ts";
import { screensDirectory } from "../protocol/state-folder/announcements.ts";
import { FIX_THE_FOLDER, journalDirectory } from "../protocol/state-folder/folders.ts";
import { messageOf } from "../protocol/wire/errors.ts";
import { inboxPath, privacyFault, SOCKET_VARIABLE } from "../protocol/wire/socket-paths.ts";
import { agentFindings } from "./agents/setup/agent-state.ts";
import { findCommandRoute } from "./command-route.ts";
import { notificationFindings } from "./doctor-notifications.ts";
import { type Finding, findingLines, type NamedFinding } from "./findings.ts";
import { CLIENT, SIDECAR_SCRIPT, STARTER } from "./own-sidecar.ts";
import { serviceFinding } from "./service/status.ts";

const SAVED_SHOWN = 10;
const BUG_REPORT = "For a bug report, set ASK_SIDECAR_LOG=FILE for the agent, repeat the fault, and attach that trace.";

const WHO: Record<Route["kind"], string> = {
  screen: "you, in this terminal",
  parent: "the parent's screen",
  driver: "the program that drives it",
  inbox: "the inbox",
  service: "the service, which keeps the question until you come",
  nobody: "nobody; run `ask-sidecar inbox`, `ask-sidecar web` or `ask-sidecar service start`",
};

function who(route: Route): string {
  if ("fault" in route && route.fault) return "nobody, until the fault above is mended";
  if (route.kind !== "nobody" || !isBuildServer()) return WHO[route.kind];
  return "nobody, since CI is set and the service does not count then; run `ask-sidecar inbox` or `ask-sidecar web`";
}

function described(item: JournalItem): string {
  if (item.kind === "unreadable") return `unreadable: ${item.path} (${item.cause})`;
  const { status, ending, origin, question } = item;
  const words = { open: "open", unanswered: "not answered", undelivered: `${ending}, not delivered`, ended: ending };
  const asker = askerIn(origin);
  return `[${words[status]}] ${asker ? `${asker}: ` : ""}${clip(question, 60)}`;
}

function savedLines({ total, items }: Result<"journal/list">): string[] {
  const newest = total > SAVED_SHOWN ? `, the newest ${SAVED_SHOWN}:` : "";
  const lines = items.map((item) => `  ${new Date(item.savedAt).toLocaleString()}  ${cleanLine(described(item))}`);
  return [`Saved questionnaires: ${total}${newest}`, ...lines];
}

const unlisted = (cause: unknown): string[] => [`Saved questionnaires can't be listed: ${cleanLine(messageOf(cause))}`];

/** Starts a sidecar, and has it list the journal. */
async function examineSidecar(): Promise<{ finding: Finding; saved: string[] }> {
  const sidecar = new Sidecar({ script: SIDECAR_SCRIPT, client: CLIENT, presenter: { presents: "nothing" } });
  try {
    if (!existsSync(SIDECAR_SCRIPT)) {
      throw new Error("it is missing. Install the package again, or run `npm run build`");
    }
    const { server } = await sidecar.start();
    const saved = await sidecar.listJournal({ limit: SAVED_SHOWN }).then(savedLines, unlisted);
    return { finding: { text: `${SIDECAR_SCRIPT} (${server.version}, starts)` }, saved };
  } catch (error) {
    const finding: Finding = { text: `${SIDECAR_SCRIPT} does not start: ${messageOf(error)}`, isFault: true };
    return { finding, saved: unlisted("only a sidecar reads them. They are still in the journal's folder.") };
  } finally {
    await sidecar.stop();
  }
}

function nodeFinding(): Finding {
  const { versions, platform, arch, execPath } = process;
  const text = `${versions.node} on ${platform} ${arch}, ${execPath}`;
  // Node turns on the console's VT input from libuv 1.51 on, and has no other way to do it.
  if (platform !== "win32" || !isNewer("1.51.0", versions.uv)) return { text };
  return { text: `${text}. It reads Shift+Tab as Tab in a console. Install Node.js 22.17, or 24.2 or later` };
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
    return { text: `${folder} can't be written (${messageOf(error)}). ${FIX_THE_FOLDER}`, isFault: true };
  }
}

async function socketFinding(path: string): Promise<Finding> {
  const presence = await inspect(path, CLIENT);
  if (presence.kind === "listening") return { text: `${path} (listening${presence.auto ? ", auto mode" : ""})` };
  if (presence.kind === "faulty") return { text: presence.fault, isFault: true };
  // Nothing could start to listen there either.
  const fault = existsSync(dirname(path)) ? privacyFault(path) : undefined;
  return fault ? { text: `${path} is refused: ${fault}`, isFault: true } : { text: `${path} (not running)` };
}

function settingsFinding(): Finding {
  const path = sharedSettingsPath();
  const { settings, warning } = loadSharedSettings();
  if (warning) return { text: warning, isFault: true };
  return { text: `${path} (${existsSync(path) ? `share is ${settings.share ? "on" : "off"}` : "not there"})` };
}

/** What an inbox would find. */
async function screensFinding(): Promise<Finding> {
  try {
    const { items, sidecars, faults } = await listWaiting(CLIENT);
    const found = `${screensDirectory()} (sidecars: ${sidecars}, waiting: ${items.length})`;
    return { text: [found, ...faults].join(" "), isFault: faults.length > 0 || undefined };
  } catch (error) {
    return { text: messageOf(error), isFault: true };
  }
}

export async function runDoctor({ notify = false }: { notify?: boolean }): Promise<void> {
  const parent = process.env[SOCKET_VARIABLE];
  await reviveService(SIDECAR_SCRIPT);
  // Together, since each waits for a sidecar that does not reply.
  const [atParent, atInbox, screens, here, headless, notifications] = await Promise.all([
    parent ? socketFinding(parent) : { text: `none (${SOCKET_VARIABLE} is not set)` },
    socketFinding(inboxPath()),
    screensFinding(),
    findCommandRoute(),
    findRoute({ ...STARTER, screen: false, driver: false }),
    notificationFindings(notify),
  ]);
  const sidecar = await examineSidecar();
  const findings: NamedFinding[] = [
    ["ask-sidecar", { text: `${VERSION}, protocol ${PROTOCOL_VERSION}` }],
    ["Node.js", nodeFinding()],
    ["Sidecar", sidecar.finding],
    ["Settings", settingsFinding()],
    ["Journal", journalFinding()],
    ["Parent", atParent],
    ["Inbox", atInbox],
    ["Service", await serviceFinding()],
    ["Shared with inboxes", screens],
    ["`ask` here asks", { text: who(here) }],
    ["A headless agent asks", { text: who(headless) }],
    ...notifications,
    ...(await agentFindings()),
  ];
  process.stdout.write([...findingLines(findings), "", ...sidecar.saved, "", BUG_REPORT, ""].join("\n"));
  if (findings.some(([, { isFault }]) => isFault)) process.exitCode = 1;
}
