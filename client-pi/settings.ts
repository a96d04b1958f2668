import { readSettingsFile } from "../protocol/settings/settings-file.ts";
import { sharedSettingsPath } from "../protocol/settings/shared.ts";
import { fields, isValid } from "./settings.generated.js";
import type { Settings } from "./settings-schema.ts";

function adviceOn(name: string): string | undefined {
  // Auto mode belongs to a session, so that no file can turn it on unnoticed.
  if (/^auto/i.test(name)) return "use /ask-user auto on";
  return /^(share|notify)$/i.test(name) ? `it works only in ${sharedSettingsPath()}` : undefined;
}

export function loadSettings(path: string): { settings: Settings; warning?: string } {
  const { settings, fault } = readSettingsFile<Settings>(path, { fields, isValid }, adviceOn);
  return fault ? { settings, warning: `${fault} Defaults apply there.` } : { settings };
}
