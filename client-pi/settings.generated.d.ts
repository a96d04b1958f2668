// scripts/generate.mjs writes the code for these from settings-schema.ts.
import type { SettingsFormat } from "../protocol/settings/settings-file.ts";
import type { Settings } from "./settings-schema.ts";

export const fields: SettingsFormat<Settings>["fields"];
export const isValid: SettingsFormat<Settings>["isValid"];
