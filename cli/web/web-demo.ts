import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DemoWording, runDemo } from "../../client/demo.ts";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { cleanText } from "../../protocol/clean-text.ts";
import { Interruption } from "../interruption.ts";
import { STARTER } from "../own-sidecar.ts";
import { type PageFlags, readAddress } from "./address.ts";
import { PageServer } from "./page-server.ts";
import { outliveReaders, printLink, say } from "./pairing-link.ts";

/** Time for the page to fetch and show the last ending, before the server quits. */
const LAST_LOOK_MS = 3000;

const FOR_THE_PAGE: DemoWording = {
  // A long time-out, since the countdown runs while the question is still in the list, and the page does not open it.
  timeoutSeconds: 20,
  howToTimeOut: "Touch nothing for twenty seconds.",
  howToChat: 'press "Chat about this"',
  howToDecline: 'Press "Decline".',
  asksSecret: true,
};

const LAST_MESSAGE = `I have read the code of the issue tracker, and **the plan is ready**:

- the search moves to \`src/search/\`
- the filters get a place of their own

A few choices are yours before I start.`;

async function tour(sidecar: Sidecar, { signal }: Interruption): Promise<void> {
  let asked = 0;
  const shownAs = { name: "The demo", cwd: process.cwd() };
  // The first stop has no time-out, so nothing runs down until a paired browser has answered it.
  await runDemo({
    ask(call, onPending) {
      const background = asked++ === 0 ? LAST_MESSAGE : undefined;
      return sidecar.ask({ arguments: call, shownAs, background }, signal, onPending);
    },
    howToOpen: "It stays in the page's list until you open it.",
    show: (text) => process.stderr.write(`\n${cleanText(text)}\n`),
    keepsReports: true,
    wording: FOR_THE_PAGE,
  });
  await sleep(LAST_LOOK_MS, undefined, { signal }).catch(() => {});
}

export async function runWebDemo(flags: PageFlags): Promise<void> {
  const wanted = readAddress(flags, [0]);
  const interruption = new Interruption();
  outliveReaders();
  // With a state folder of its own, the demo meets no real question or server, and its pairing gives access to nothing
  // else.
  const folder = mkdtempSync(join(tmpdir(), "ask-sidecar-demo-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.env.ASK_SIDECAR_STATE_DIR = folder;
  // That folder has no settings either, so the demo sends no push.
  process.env.ASK_SIDECAR_CONFIG = join(folder, "settings.json");
  const sidecar = new Sidecar({ ...STARTER, presenter: { presents: "nothing" }, hello: { waitsForScreens: true } });
  let server: PageServer | undefined;
  try {
    server = await PageServer.start(wanted, sidecar, { isInbox: true, sendsPushes: false });
    await printLink(server.newPairingLink(), {
      status: "The demo waits on the page. Ctrl+C quits.",
      isNew: true,
      opens: flags.open,
    });
    await tour(sidecar, interruption);
    if (interruption.signal.aborted) process.exitCode = interruption.exitCodeOf("interrupted");
    else say("The demo is over. `ask-sidecar web` serves the same page for your agents.");
  } finally {
    server?.close();
    await sidecar.stop();
  }
}
