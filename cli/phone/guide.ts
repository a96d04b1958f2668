// The steps of `phone` that need a person at the terminal.
import { setTimeout as sleep } from "node:timers/promises";
import { acknowledgeSoon, BY_THE_PERSON } from "../../client/sidecar/asker.ts";
import { sharedAsker } from "../../client/sidecar/socket-asker.ts";
import { isBuildServer } from "../../protocol/background/service-state.ts";
import { OMISSIONS } from "../../protocol/omissions.ts";
import { MINUTE_MS } from "../../protocol/result/waiting-words.ts";
import { forPerson, messageOf } from "../../protocol/wire/errors.ts";
import { bareAnswer } from "../ask/script-answer.ts";
import { askingAs, openRoute } from "../command-route.ts";
import { ENDING_CODES } from "../exit.ts";
import type { Interruption } from "../interruption.ts";
import { STARTER } from "../own-sidecar.ts";
import { LineReader } from "../terminal/line-reader.ts";
import { WEB_LIMITS } from "../web/limits.ts";
import { listDevices } from "../web/paired-devices.ts";
import { say } from "../web/pairing-link.ts";
import { linkOfRunningServer } from "../web/served-page.ts";
import type { Way } from "./off.ts";
import { hasTailscale } from "./tailscale.ts";

type Device = Awaited<ReturnType<typeof listDevices>>[number];

const ASKER = "ask-sidecar phone";
const LOOK_MS = 200;
const TEST = { tab: "Test", question: "This is a test. Are you reading it on your phone?", options: ["Yes", "No"] };

/** Resolves with nothing, and sets the exit code, if the person picks neither. */
export async function chooseWay(interruption: Interruption): Promise<Way | undefined> {
  const tunnel = hasTailscale()
    ? "Needs Tailscale on the phone too."
    : "Needs Tailscale, which is not installed here, or a tunnel of your own.";
  const options = [
    { label: "In its browser", description: `Private: only your own devices can read the questions. ${tunnel}` },
    { label: "In Telegram", description: "Needs only a bot of your own. Telegram can read the questions." },
  ];
  const call = { questions: [{ tab: "Phone", question: "Where will you answer on your phone?", options }] };
  const route = await openRoute(interruption, { kind: "screen" });
  try {
    const asking = { ...askingAs(route, undefined), arguments: { ...call, requiresHuman: true } };
    const result = await route.asker.ask({ ...asking, omit: [...OMISSIONS], byPerson: true }, interruption.signal);
    const [way] = bareAnswer(result, ["web", "telegram"]);
    if (!way) process.exitCode = interruption.exitCodeOf(result.details.ending) || ENDING_CODES.declined;
    return way as Way | undefined;
  } finally {
    await route.close();
  }
}

/** Resolves with nothing once `signal` aborts. */
async function deviceThat(fits: (device: Device) => boolean, signal: AbortSignal): Promise<Device | undefined> {
  while (!signal.aborted) {
    const device = (await listDevices()).find(fits);
    if (device) return device;
    await sleep(LOOK_MS);
  }
  return undefined;
}

/** Resolves with nothing if the person pressed Ctrl+C, or the link has expired. */
export async function waitForPairing(before: Device[], { signal }: Interruption): Promise<Device | undefined> {
  say("Scan the QR code with your phone. Ctrl+C leaves, and keeps the set-up.");
  const expired = AbortSignal.timeout(WEB_LIMITS.codeMinutes * MINUTE_MS);
  const isNew = ({ id }: Device): boolean => !before.some((each) => each.id === id);
  const device = await deviceThat(isNew, AbortSignal.any([signal, expired]));
  say("");
  if (device) say(`Paired: ${device.name}.`);
  else say(`${expired.aborted ? "The link has expired. " : ""}To pair a phone, run \`ask-sidecar phone web\` again.`);
  return device;
}

/** Resolves with whether a device is now notified that was not before. */
export async function waitForNotifications(
  paired: Device,
  before: Device[],
  interruption: Interruption,
): Promise<boolean> {
  // An iPhone notifies only from its Home Screen, which has storage of its own and so pairs once more.
  if (/iPhone|iPad/.test(paired.name)) {
    const { code } = (await linkOfRunningServer()) ?? {};
    say(`On an iPhone or iPad, tap Share and Add to Home Screen. Open the page from there, and type the code ${code}.`);
  }
  say("Now tap Notify me on the page, and allow notifications.");
  const [reader, over] = [new LineReader(interruption), new AbortController()];
  const signal = AbortSignal.any([interruption.signal, over.signal]);
  const end = (): void => over.abort();
  const reading = reader.read("Or press Enter to go on without notifications. ", signal).then(end, end);
  const isNew = ({ id, isNotified }: Device): boolean =>
    isNotified && !before.some((each) => each.id === id && each.isNotified);
  try {
    return (await deviceThat(isNew, signal)) !== undefined;
  } finally {
    end();
    await reading;
    reader.close();
  }
}

/** An ordinary question of a headless asker, so it takes the way that real ones will. `hint` says where to find it. */
export async function askTestQuestion(hint: string, { signal }: Interruption): Promise<void> {
  if (signal.aborted) return;
  if (isBuildServer()) return say("CI is set here, so no question from here waits for your phone, and none is tried.");
  say(`${hint} Answer it there.`);
  say("Ctrl+C skips the test, and keeps the set-up.");
  // However this command is ended, a test must not be listed as a missed question.
  const skipped = new AbortController();
  signal.addEventListener("abort", () => skipped.abort(BY_THE_PERSON));
  const asker = sharedAsker(STARTER);
  const asked = { key: crypto.randomUUID(), origin: { name: ASKER } };
  const call = { questions: [TEST], requiresHuman: true };
  try {
    const params = { ...asked, arguments: call, omit: [...OMISSIONS], readByModel: false, pushesAtOnce: true };
    const result = await asker.ask(params, skipped.signal);
    say("");
    if (result.details.ending === "interrupted") return say("The test is skipped.");
    await acknowledgeSoon(asker, asked);
    if (bareAnswer(result, TEST.options)[0] === "Yes") say("Your answer has arrived.");
    else say("If the question did not reach your phone, `ask-sidecar doctor --notify` can tell why.");
  } catch (error) {
    say(`The test question could not be asked. ${messageOf(forPerson(error))}`);
  }
}
