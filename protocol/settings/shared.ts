import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { configDirectory } from "../state-folder/folders.ts";
import { readSettingsFile } from "./settings-file.ts";
import { fields, isValid } from "./shared.generated.js";
import type { SharedSettings } from "./shared-schema.ts";

export const sharedSettingsPath = (): string =>
  resolve(process.env.ASK_SIDECAR_CONFIG || join(configDirectory(), "settings.json"));

/** Where a relative path in the settings starts. It must not be whichever project an agent works in. */
export const sharedSettingsFolder = (): string => dirname(sharedSettingsPath());

export const withoutTilde = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());

const adviceOn = (name: string): string | undefined =>
  Object.hasOwn(fields.notify.properties ?? {}, name) ? 'it goes inside "notify"' : undefined;

const UNTIL_FIXED = "Until that is fixed, each question stays on its own screen, and no notification is sent.";

/** Any fault turns sharing off, since the faulty line may be the one that was to keep the questions private. */
export function loadSharedSettings(): { settings: SharedSettings; warning?: string } {
  const { settings, fault } = readSettingsFile<SharedSettings>(sharedSettingsPath(), { fields, isValid }, adviceOn);
  return fault ? { settings: { ...settings, share: false }, warning: `${fault} ${UNTIL_FIXED}` } : { settings };
}
