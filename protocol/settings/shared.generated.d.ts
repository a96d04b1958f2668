// scripts/generate.mjs writes the code for these from shared-schema.ts.
import type { SettingsFormat } from "./settings-file.ts";
import type { SharedSettings } from "./shared-schema.ts";

export const fields: SettingsFormat<SharedSettings>["fields"];
export const isValid: SettingsFormat<SharedSettings>["isValid"];
