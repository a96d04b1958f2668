import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { olderSidecars } from "../../client/inbox/older-sidecars.ts";
import { Interruption } from "../interruption.ts";
import { CLIENT } from "../own-sidecar.ts";
import { theme } from "../terminal/themes.ts";
import { hasTerminal, hasTerminalOnStdin, isDumbTerminal } from "../terminal/tty.ts";
import type { InboxScreen } from "./inbox-screen.ts";
import { checkStateFolder, InboxSidecar, whoseQuestions } from "./inbox-sidecar.ts";

/** A frozen sidecar must not keep the others' questions off the screen. */
const FIRST_LIST_MS = 700;

export async function runInbox(): Promise<void> {
  await checkStateFolder();
  if (!hasTerminal() && !hasTerminalOnStdin()) throw new Error("The inbox needs a terminal. Run it in one.");
  if (isDumbTerminal()) throw new Error("TERM is dumb, so the inbox can't be drawn. Use `ask-sidecar web` here.");
  const interruption = new Interruption();
  const quit = once(interruption.signal, "abort");
  const screenId = randomUUID();
  // The panel takes as long to load as a sidecar takes to start, so they do that side by side.
  const loading: Promise<InboxScreen> = import("./inbox-screen.ts").then(({ InboxScreen }) => {
    const follow = (): void => own.sidecar.watch(own.rowsIn(loaded.waiting).some(isOpen));
    const isOpen = ({ key }: { key: string }): boolean => key === loaded.waiting.openKey;
    const loaded: InboxScreen = new InboxScreen(interruption, screenId, follow);
    return loaded;
  });
  const own = new InboxSidecar({ screenId }, (message) => void loading.then(({ screen }) => screen.warn(message)));
  const inbox = await loading;
  const { screen, waiting } = inbox;
  try {
    await own.attach(waiting, FIRST_LIST_MS);
    screen.print(`${theme.bold("The inbox is open.")} ${whoseQuestions()} appear here. Ctrl+C quits.\n`);
    inbox.ready();
    void olderSidecars(CLIENT).then(
      (sentences) => sentences.map((sentence) => screen.warn(sentence)),
      () => {},
    );
    await quit;
  } finally {
    await inbox.close();
    await own.sidecar.stop();
  }
}
