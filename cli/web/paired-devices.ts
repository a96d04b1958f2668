// The paired browsers, for commands. Each function works whether or not a server runs.
import { cleanLine } from "../../protocol/clean-text.ts";
import { askRunningServer } from "./control-socket.ts";
import { Devices, type ListedDevice, listed, readStoredDevices, removeStoredDevices } from "./devices.ts";

export const listDevices = async (): Promise<ListedDevice[]> => (await readStoredDevices()).map(listed);

/** Unpairs one browser, closes its pages and ends its subscription. Throws if no browser has this id. */
export async function forgetDevice(typedId: string): Promise<ListedDevice> {
  const id = typedId.trim().toLowerCase();
  const device = (await listDevices()).find((each) => each.id === id);
  if (!device)
    throw new Error(`No paired browser has the id "${cleanLine(typedId)}". \`ask-sidecar web --devices\` lists them.`);
  if (await askRunningServer("unpair", id)) return device;
  await (await Devices.load()).remove(id);
  // A server that started meanwhile may have read the file as it was.
  await askRunningServer("unpair", id);
  return device;
}

/** Also voids every link and code that was printed. */
export async function forgetAllDevices(): Promise<void> {
  // Remove the file first, so that a server which is starting right now reads no devices.
  await removeStoredDevices();
  await askRunningServer("forget");
}

/** Sends a test push to each browser that has a subscription. Resolves with those, each with any `fault` of its push. */
export async function testWebPush(): Promise<ListedDevice[]> {
  const devices = (await readStoredDevices()).filter(({ subscription }) => subscription);
  if (devices.length === 0) return [];
  const reply = await askRunningServer("test-push");
  if (reply) return reply.tested as ListedDevice[];
  // Only a server records the outcome, since one may start while the pushes are under way.
  const [{ KEY_IS_DELETED, sendTestPush }, { readPushKey }] = await Promise.all([
    import("./push/send.ts"),
    import("./push/key.ts"),
  ]);
  const key = async () => (await readPushKey()) ?? Promise.reject(new Error(KEY_IS_DELETED));
  return Promise.all(
    devices.map(async (device) => {
      const fault = await sendTestPush(device, key);
      return { ...listed(device), fault: fault?.text };
    }),
  );
}
