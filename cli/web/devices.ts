import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { isRecord } from "../../protocol/plain-data.ts";
import { FIX_THE_FOLDER, lastingPaths } from "../../protocol/state-folder/folders.ts";
import { readStored, writeStored } from "../../protocol/state-folder/stored-file.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { holderOf, newCredential } from "./credentials.ts";
import { UNKNOWN_BROWSER } from "./device-name.ts";
import { WEB_LIMITS } from "./limits.ts";
import { hasUnsent, isSubscription, type PushFault, type Subscription } from "./push/subscription.ts";

const TOKEN_BYTES = 32;
const ID_LENGTH = 6;
/** `usedAt` is saved at most this often, since a phone connects each time that it wakes. */
const USE_IS_NEWS_MS = 3_600_000;

export interface Device {
  /** The SHA-256 of its token, in hex. */
  hash: string;
  /** Milliseconds since 1970. */
  usedAt: number;
  /** Such as "Safari on iPhone". One that release 0.1 paired gets its name when it next connects. */
  name?: string;
  /** It is kept here, so that unpairing in any way ends it. */
  subscription?: Subscription;
  /** Why its last push failed. */
  fault?: PushFault;
}

/** A device as the person sees it. */
export interface ListedDevice {
  id: string;
  name: string;
  usedAt: number;
  isNotified: boolean;
  /** Why its last push failed, with the fix. */
  fault?: string;
}

export const listed = ({ hash, name = UNKNOWN_BROWSER, usedAt, subscription, fault }: Device): ListedDevice => ({
  id: hash.slice(0, ID_LENGTH),
  name,
  usedAt,
  isNotified: subscription !== undefined,
  // A fault that may pass matters only while it holds up a notification.
  fault: fault?.mayPass && !hasUnsent(subscription) ? undefined : fault?.text,
});

interface StoredDevices {
  version: 1;
  devices: Device[];
}

const devicesPaths = (): [string, ...string[]] => lastingPaths("web", "devices.json");

export async function removeStoredDevices(paths: string[] = devicesPaths()): Promise<void> {
  for (const path of paths) await rm(path, { force: true });
}

const isDevice = (value: unknown): value is Device =>
  isRecord(value) &&
  typeof value.hash === "string" &&
  /^[0-9a-f]{64}$/.test(value.hash) &&
  Number.isFinite(value.usedAt) &&
  (value.subscription === undefined || isSubscription(value.subscription));

const isStored = (value: unknown): value is StoredDevices =>
  isRecord(value) && value.version === 1 && Array.isArray(value.devices) && value.devices.every(isDevice);

/** Throws rather than return none, since a browser that is told it is unpaired stays so. */
async function readDevices(path: string): Promise<Device[]> {
  const reading = await readStored(path, isStored);
  if (reading.kind === "found") return reading.stored.devices;
  if (reading.kind === "missing") return [];
  const fix = "Fix that, or run `ask-sidecar web --forget` and pair again.";
  throw new Error(`The paired browsers in ${reading.path} can't be read: ${reading.cause}. ${fix}`);
}

/** Includes those that release 0.1 paired and that are not yet in their lasting place. */
export async function readStoredDevices(): Promise<Device[]> {
  const all = (await Promise.all(devicesPaths().map(readDevices))).flat();
  return all.filter(({ hash }, at) => all.findIndex((each) => each.hash === hash) === at);
}

/** The browsers that are paired. */
export class Devices {
  #all: Device[];
  #saved: Promise<unknown> = Promise.resolve();

  private constructor(all: Device[]) {
    this.#all = all;
  }

  /**
   * Also moves those that release 0.1 paired to their lasting place. The caller has the control socket or has found
   * nobody at it, so no server of that release is writing there.
   */
  static async load(): Promise<Devices> {
    const devices = new Devices(await readStoredDevices());
    // After a failure the former file stays, and the next save moves it.
    if (devicesPaths().slice(1).some(existsSync)) await devices.save().catch(() => {});
    return devices;
  }

  get all(): readonly Device[] {
    return this.#all;
  }

  has(device: Device): boolean {
    return this.#all.includes(device);
  }

  /** Finds the device with this token, and notes that it was used. */
  recognize(token: string, name: string): Device | undefined {
    const device = holderOf(token, this.#all);
    if (device && (!device.name || Date.now() - device.usedAt > USE_IS_NEWS_MS)) {
      device.name ??= name;
      device.usedAt = Date.now();
      this.save().catch(() => {});
    }
    return device;
  }

  /** Pairs a device, and resolves with its token. Past the limit, the device that was used longest ago is unpaired. */
  async add(name: string): Promise<string> {
    const { credential, hash } = newCredential(TOKEN_BYTES);
    const kept = this.#all.toSorted((a, b) => a.usedAt - b.usedAt).slice(1 - WEB_LIMITS.devices);
    this.#all = [...kept, { hash, usedAt: Date.now(), name }];
    await this.save();
    return credential;
  }

  /** Unpairs the device with this id at once, or with no id every device. Resolves when that is saved. */
  remove(id?: string): Promise<void> {
    this.#all = this.#all.filter((device) => id !== undefined && listed(device).id !== id);
    return this.save();
  }

  /** Writes run one after another, so that the file ends up with the latest change. */
  async save(): Promise<void> {
    const write = async (): Promise<void> => {
      const stored: StoredDevices = { version: 1, devices: this.#all };
      if (stored.devices.length === 0) return removeStoredDevices();
      const [path, ...former] = devicesPaths();
      await writeStored(path, stored, { syncs: true });
      await removeStoredDevices(former);
    };
    this.#saved = this.#saved.then(write, write);
    await this.#saved.catch((error) => {
      throw new Error(`The paired browsers can't be saved: ${messageOf(error)}. ${FIX_THE_FOLDER}`);
    });
  }
}
