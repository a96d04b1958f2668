import { readSettingsFile } from "../protocol/settings/settings-file.ts";
import { fields, isValid } from "./settings.generated.js";
import type { Settings } from "./settings-schema.ts";

export type { Settings };

/** Auto mode belongs to a session, so that no file can turn it on unnoticed. */
const adviceOn = (name: string): string | undefined => (/^auto/i.test(name) ? "use /ask-user auto on" : undefined);

export const loadSettings = (path: string): { settings: Settings; warning?: string } =>
  readSettingsFile<Settings>(path, { fields, isValid }, adviceOn);
