import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { SharedLink } from "../../client/inbox/shared-link.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { withFolderFix } from "../exit.ts";
import { Interruption } from "../interruption.ts";
import { STARTER } from "../own-sidecar.ts";
import { theme } from "../terminal/themes.ts";
import { hasTerminal, hasTerminalOnStdin, isDumbTerminal, terminalOutput } from "../terminal/tty.ts";
import type { InboxScreen } from "./inbox-screen.ts";
import { whatAppears, whatStillWaits } from "./inbox-words.ts";

/** A frozen sidecar must not keep the others' questions off the screen. */
const FIRST_LIST_MS = 700;

export async function runInbox(): Promise<void> {
  if (!hasTerminal() && !hasTerminalOnStdin()) throw new Error("The inbox needs a terminal. Run it in one.");
  if (isDumbTerminal()) throw new Error("TERM is dumb, so the inbox can't be drawn. Use `ask-sidecar web` here.");
  const interruption = new Interruption();
  const quit = once(interruption.signal, "abort");
  const shared = new SharedLink(STARTER, {
    warn: (message) => void loading.then(({ screen }) => screen.warn(message)),
  });
  // The panel takes as long to load as a sidecar takes to start, so they do that side by side.
  const loading: Promise<InboxScreen> = import("./inbox-screen.ts").then(
    ({ InboxScreen }) => new InboxScreen(interruption, randomUUID(), shared),
  );
  const inbox = await loading;
  const { screen, waiting } = inbox;
  try {
    shared.watch(waiting);
    await shared
      .start()
      .then(() => Promise.race([waiting.sidecars.start(), sleep(FIRST_LIST_MS, undefined, { ref: false })]))
      .catch((error) => {
        throw new Error(`The inbox can't open. ${withFolderFix(error)}`);
      });
    screen.print(`${theme.bold("The inbox is open.")} Ctrl+C quits.\n${whatAppears("here")}\n`);
    const { warning } = loadSharedSettings();
    if (warning) screen.warn(warning);
    inbox.ready();
    await quit;
  } finally {
    await inbox.close();
    shared.close();
  }
  // The terminal may have been closed.
  const output = terminalOutput().on("error", () => {});
  for (const line of await whatStillWaits()) output.write(`${line}\n`);
}
