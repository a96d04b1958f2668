// What `phone web` has changed, so that `--off` can undo that and nothing else.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { PageWish } from "../../protocol/background/service-state.ts";
import { fieldsIn, isRecord } from "../../protocol/plain-data.ts";
import { lastingDirectory } from "../../protocol/state-folder/folders.ts";
import { readStored, writeStored } from "../../protocol/state-folder/stored-file.ts";
import type { Mapping } from "./tailscale.ts";

export interface PhoneWeb {
  version: 1;
  /** The flags that the service was given for its page. */
  page: PageWish & { url: string; port: string };
  /** The flags that the service had before. Absent if it served no page. */
  formerPage?: PageWish;
  mapping?: Mapping;
  /** The ids of the devices that were paired before the page had this address. */
  formerDevices: string[];
}

const storedPath = (): string => join(lastingDirectory(), "phone", "web.json");

export function isMapping(value: unknown): value is Mapping {
  const { httpsPort, target } = fieldsIn(value);
  return Number.isInteger(httpsPort) && typeof target === "string";
}

function isPhoneWeb(value: unknown): value is PhoneWeb {
  const { version, page, formerPage = {}, mapping, formerDevices } = fieldsIn(value);
  const { url, port } = fieldsIn(page);
  const isPage = typeof url === "string" && URL.canParse(url) && typeof port === "string";
  const isRouted = mapping === undefined || isMapping(mapping);
  return version === 1 && isPage && isRouted && isRecord(formerPage) && Array.isArray(formerDevices);
}

export async function readPhoneWeb(): Promise<PhoneWeb | undefined> {
  const reading = await readStored(storedPath(), isPhoneWeb);
  if (reading.kind === "found") return reading.stored;
  if (reading.kind === "missing") return undefined;
  const fix = "Fix that, or delete the file and run `ask-sidecar phone web` again.";
  throw new Error(`The phone's set-up in ${reading.path} can't be read: ${reading.cause}. ${fix}`);
}

/** For the service, which must start even if the record is damaged. `phone` and `doctor` name that fault. */
export const pageOfPhone = async (): Promise<PhoneWeb["page"] | undefined> =>
  (await readPhoneWeb().catch(() => undefined))?.page;

export const storePhoneWeb = (web: PhoneWeb | undefined): Promise<void> =>
  web ? writeStored(storedPath(), web, { syncs: true }) : rm(storedPath(), { force: true });
