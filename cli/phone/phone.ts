// `ask-sidecar phone`, `phone web` and `phone telegram`.
import { reviveService } from "../../protocol/background/service.ts";
import { isServiceOn } from "../../protocol/background/service-state.ts";
import { loadSharedSettings, sharedSettingsPath } from "../../protocol/settings/shared.ts";
import { whileClaimed } from "../../protocol/state-folder/claims.ts";
import { findingLines } from "../findings.ts";
import { whatStillWaits } from "../inbox/inbox-words.ts";
import { Interruption } from "../interruption.ts";
import { SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { hasTerminal } from "../terminal/tty.ts";
import { listDevices } from "../web/paired-devices.ts";
import { outliveReaders, printLink, say } from "../web/pairing-link.ts";
import { linkOfRunningServer } from "../web/served-page.ts";
import { askTestQuestion, chooseWay, waitForNotifications, waitForPairing } from "./guide.ts";
import { turnPhoneOff, type Way } from "./off.ts";
import { phoneFindings, WAY_NAMES } from "./state.ts";
import { type TelegramFlags, turnTelegramOn } from "./telegram-way.ts";
import { canNotifyAt, turnWebOn, urlNote, type WebFlags } from "./web-way.ts";

const SET_UP = {
  web: "To answer in the phone's browser, through Tailscale or your own tunnel, run `ask-sidecar phone web`.",
  telegram: "To answer in Telegram, with no tunnel, run `ask-sidecar phone telegram`.",
};
const WHAT_NEXT = "`ask-sidecar phone` shows the state, and `ask-sidecar phone --off` undoes the set-up.";
const NO_TEXT = 'With "text": false in the settings, the chat only says that a question waits. You answer elsewhere.';

/** With stdout in a pipe, a script waits for the link and then for this command's end. */
const isAttended = (): boolean => hasTerminal() && process.stdout.isTTY === true;

const printLines = (lines: string[]): void => void process.stdout.on("error", () => {}).write(`${lines.join("\n")}\n`);

function settingsFault(): string | undefined {
  const { settings, warning } = loadSharedSettings();
  if (warning || settings.share) return warning;
  return `No push is sent to a phone while "share" is false. Take that out of ${sharedSettingsPath()}.`;
}

function checkSettings(): void {
  const fault = settingsFault();
  if (fault) throw new Error(fault);
}

/** Resolves with nothing if Ctrl+C ended the work, which has then changed nothing. */
const unlessInterrupted = <Outcome>(work: Promise<Outcome>, interruption: Interruption): Promise<Outcome | undefined> =>
  work.catch((error) => {
    if (!interruption.signal.aborted) throw error;
    process.exitCode = interruption.exitCodeOf("interrupted");
    return void say("Nothing was changed.");
  });

function whenPushed(): string {
  const { afterSeconds } = loadSharedSettings().settings.notify;
  const when = afterSeconds > 0 ? `after ${afterSeconds} s with no input` : "at once";
  return `A question goes to your phone ${when}. Running agents need no restart.`;
}

export async function runPhoneWeb(flags: WebFlags, interruption = new Interruption()): Promise<void> {
  checkSettings();
  outliveReaders();
  function showLink(link: string): void {
    for (const line of ["Tailscale needs HTTPS. Waiting for you to turn that on here:", link]) say(line);
  }
  const options = { signal: interruption.signal, showLink: isAttended() ? showLink : undefined };
  const done = await unlessInterrupted(
    whileClaimed("phone", () => turnWebOn(flags, options)),
    interruption,
  );
  if (!done) return;
  const { page, mapping } = done.web;
  const [url, before, link] = [new URL(page.url), await listDevices(), await linkOfRunningServer()];
  if (!link) throw new Error("The service has stopped serving the page. See `ask-sidecar service status`.");
  // The server's notes name its port for the person's own proxy.
  const notes = [...done.news, ...link.notes.filter((note) => !mapping || !note.includes(mapping.target))];
  const status = mapping
    ? "The link leads through Tailscale, so turn that on in the phone too."
    : (urlNote(url) ?? `The service serves the page for ${page.url}.`);
  await printLink({ ...link, notes }, { status, isNew: true, opens: false });
  if (!isAttended())
    say(`The service is on.${canNotifyAt(url) ? " Once the phone is paired, tap Notify me there." : ""}`);
  const paired = isAttended() && (await waitForPairing(before, interruption));
  if (paired) {
    const isNotified = canNotifyAt(url) && (await waitForNotifications(paired, before, interruption));
    const hint = isNotified
      ? "Notifications are on, and a test question is on its way."
      : "A test question is on the page.";
    await askTestQuestion(hint, interruption);
    say(isNotified ? whenPushed() : "The phone is not notified, so open the page to see who waits.");
  }
  say(WHAT_NEXT);
}

export async function runPhoneTelegram(flags: TelegramFlags, interruption = new Interruption()): Promise<void> {
  checkSettings();
  outliveReaders();
  const hasPaired = await unlessInterrupted(turnTelegramOn(flags, interruption.signal), interruption);
  if (hasPaired === undefined) return;
  if (!hasPaired) return printLines(findingLines(await phoneFindings()));
  if (!loadSharedSettings().settings.notify.text) say(NO_TEXT);
  else if (isAttended()) await askTestQuestion("A test question is on its way to the chat.", interruption);
  for (const sentence of [whenPushed(), WHAT_NEXT]) say(sentence);
}

async function deviceLines(): Promise<string[]> {
  const devices = await listDevices().catch(() => []);
  if (devices.length === 0) return ["To pair a phone, run `ask-sidecar phone web`."];
  return [
    ...devices.map(({ id, name, isNotified }) => `  ${id}  ${name}, notifications ${isNotified ? "on" : "off"}`),
    ...(devices.some(({ isNotified }) => isNotified) ? [] : ["To be notified, tap Notify me on the page."]),
    "To pair another device, run `ask-sidecar phone web`.",
    "To remove a device, run `ask-sidecar web --forget ID`.",
  ];
}

export async function runPhone(): Promise<void> {
  await reviveService(SIDECAR_SCRIPT);
  const [findings, fault] = [await phoneFindings(), settingsFault()];
  if (findings.length === 0 && isAttended()) {
    checkSettings();
    const interruption = new Interruption();
    const way = await chooseWay(interruption);
    if (way) await (way === "web" ? runPhoneWeb : runPhoneTelegram)({}, interruption);
    return;
  }
  const isOn = (way: Way): boolean => findings.some(([name]) => name === WAY_NAMES[way]);
  if (findings.length === 0)
    return printLines(["No phone is set up.", ...(fault ? [fault] : []), SET_UP.web, SET_UP.telegram]);
  if (fault) findings.push(["Settings", { text: fault, isFault: true }]);
  const lines = [
    ...findingLines(findings),
    "",
    ...(isOn("web") ? await deviceLines() : [SET_UP.web]),
    isOn("telegram") ? "To pair another chat in place of this one, run `ask-sidecar phone telegram`." : SET_UP.telegram,
    "To undo the set-up, run `ask-sidecar phone --off`.",
  ];
  printLines(lines);
  if (findings.some(([, { isFault }]) => isFault)) process.exitCode = 1;
}

export async function runPhoneOff(way: Way | undefined): Promise<void> {
  const { said, isServiceOff, fault } = await turnPhoneOff(way);
  if (said.length === 0) return printLines([way ? `\`phone ${way}\` was off already.` : "No phone is set up."]);
  const stays = isServiceOn() ? ["The service stays on."] : [];
  printLines([...said, ...(isServiceOff ? ["The service is off.", ...(await whatStillWaits())] : stays)]);
  if (fault) throw new Error(fault);
}
