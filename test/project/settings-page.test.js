import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Settings } from "../../client-pi/settings-schema.ts";
import { SharedSettings } from "../../protocol/settings/shared-schema.ts";
import { ROOT } from "../support/scratch.js";

/** The name, file and default of each setting, as the page writes them. */
function rowsOf(schema, file, prefix = "") {
  return Object.entries(schema.shape).flatMap(([name, field]) => {
    const group = field.unwrap();
    if (group.shape) return rowsOf(group, file, `${prefix}${name}.`);
    return [[prefix + name, file, JSON.stringify(field.parse(undefined)) ?? "none"]];
  });
}

test("the table of settings has every setting, with its file and its default", () => {
  const page = readFileSync(join(ROOT, "docs/settings.md"), "utf8").replaceAll("`", "");
  const listed = [...page.matchAll(/^\| (\S+) \| (\S+\.json) \| (\S+) \|/gm)].map((row) => row.slice(1));
  expect(listed).toEqual([...rowsOf(Settings, "ask-user.json"), ...rowsOf(SharedSettings, "settings.json")]);
});
