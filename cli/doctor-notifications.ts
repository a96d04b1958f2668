// What `doctor` says of notifications. Its output goes into bug reports, so it never holds the topic.
import { findDesktopRoute } from "../client/notifications/desktop-notifier.ts";
import { TERMINALS } from "../client/notifications/terminals.ts";
import { spawnSidecar } from "../client/sidecar/sidecar-process.ts";
import { PROTOCOL_VERSION } from "../protocol/constants.ts";
import { loadSharedSettings } from "../protocol/settings/shared.ts";
import type { NotifySettings } from "../protocol/settings/shared-schema.ts";
import { announcedWebUrl } from "../protocol/state-folder/web-announcement.ts";
import { messageOf } from "../protocol/wire/errors.ts";
import type { Finding, NamedFinding } from "./findings.ts";
import { CLIENT, SIDECAR_SCRIPT } from "./own-sidecar.ts";
import { phoneFindings, phoneTargets } from "./phone/state.ts";
import { testWebPush } from "./web/paired-devices.ts";

const CHECK_MS = 1000;
const NO_PHONE: NamedFinding = ["Phone", { text: "not set up (`ask-sidecar phone`)" }];
const PASSTHROUGH = "Put `set -g allow-passthrough all` in ~/.tmux.conf (`on` for tmux 3.3), and load that file.";

async function terminalFinding({ terminal: isOn }: NotifySettings, sendsTest: boolean): Promise<Finding> {
  if (!isOn) return { text: "off (notify.terminal)" };
  const output = [process.stderr, process.stdout].find(({ isTTY }) => isTTY);
  if (!output) return { text: "not checked, since this is no terminal" };
  const route = await findDesktopRoute();
  switch (route.kind) {
    case "unknown": {
      const known = TERMINALS.map(({ name }) => name).join(", ");
      return { text: `none, since this terminal is not known to show them. These are: ${known}` };
    }
    case "blocked":
      return { text: `tmux keeps them from ${route.terminal}. ${PASSTHROUGH}`, isFault: sendsTest || undefined };
    case "open":
      if (!sendsTest) return { text: `through ${route.terminal}` };
      output.write(route.sequence({ title: CLIENT, body: "This is a test. Your terminal shows notifications." }));
      return {
        text: `test sent to ${route.terminal}. If none shows, allow its notifications, or give another window the focus`,
      };
  }
}

async function pushFinding({ ntfy, ntfyTokenFile, command, afterSeconds, text }: NotifySettings): Promise<Finding> {
  const server = ntfy && `ntfy at ${ntfy.split("/")[2]}${ntfyTokenFile ? " with a token" : ""}`;
  const targets = [...(await phoneTargets()), server, command && "a command"].filter(Boolean).join(" and ");
  if (!targets) return { text: "none (run `ask-sidecar phone`, or set notify.ntfy or notify.command)" };
  return { text: `${targets}, after ${afterSeconds} s with no input${text ? "" : ", without text"}` };
}

/** The test goes through a sidecar, as a real push does. */
async function testTargets(): Promise<NamedFinding[]> {
  const hello = { protocolVersion: PROTOCOL_VERSION, client: { name: CLIENT }, presents: "nothing" } as const;
  const { connection, ready, checkAlive } = spawnSidecar(SIDECAR_SCRIPT, hello, {});
  const heartbeat = setInterval(checkAlive, CHECK_MS);
  try {
    await ready;
    const { targets } = await connection.request("notify/test", {});
    return targets.map(({ name, fault, output }) => [
      `Test of ${name}`,
      fault ? { text: output ? `${fault} It wrote: ${output}` : fault, isFault: true } : { text: "sent" },
    ]);
  } catch (error) {
    return [["Test of pushes", { text: `no sidecar could send it: ${messageOf(error)}`, isFault: true }]];
  } finally {
    clearInterval(heartbeat);
    connection.close();
  }
}

const testDevices = (): Promise<NamedFinding[]> =>
  testWebPush().then(
    (devices) =>
      devices.map(({ name, fault }) => [`Test of ${name}`, fault ? { text: fault, isFault: true } : { text: "sent" }]),
    (error) => [["Test of Web Push", { text: messageOf(error), isFault: true }]],
  );

export async function notificationFindings(sendsTest: boolean): Promise<NamedFinding[]> {
  const { settings, warning } = loadSharedSettings();
  const { share, notify } = settings;
  const web: NamedFinding = ["Web page", { text: (await announcedWebUrl()) ?? "not running (`ask-sidecar web`)" }];
  // This test comes first, since it clears or records the faults that the phone's line names.
  const deviceTests = sendsTest && share ? await testDevices() : [];
  const ways = await phoneFindings(sendsTest && share);
  const screens = [web, ...(ways.length > 0 ? ways : [NO_PHONE])];
  if (warning)
    return [...screens, ["Notifications", { text: "none is sent until the fault in the settings is fixed" }]];
  if (!share) {
    const text = `none is sent while "share" is false${sendsTest ? ". Take that out of the settings" : ""}`;
    return [...screens, ["Notifications", { text, isFault: sendsTest || undefined }]];
  }
  const [terminal, tests] = await Promise.all([terminalFinding(notify, sendsTest), sendsTest ? testTargets() : []]);
  return [
    ...screens,
    ["Desktop notifications", terminal],
    ["Pushes", await pushFinding(notify)],
    ...deviceTests,
    ...tests,
  ];
}
