// Our entry among pi's packages.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { PACKAGE_NAME } from "../../../protocol/install/places.ts";
import { withoutTilde } from "../../../protocol/settings/shared.ts";
import { inLauncher } from "../../install/launcher.ts";
import { listIn, type Rule, valueAt } from "../setup/rules.ts";

/** pi fetches and updates such a package itself. */
const REMOTE = /^(?:npm|git|https?|ssh):/;
/** The last name in a path or an address, before any version. */
const OUR_NAME = new RegExp(String.raw`(?:^npm:|[\\/])${PACKAGE_NAME}(?:\.git)?/?(?:[@#].*)?$`);

/** An entry is a source, or an object with a source and filters. */
const sourceOf = (entry: unknown): string => String(valueAt(entry, ["source"]) ?? entry);

function isOurs(entry: unknown, piFolder: string): boolean {
  const source = sourceOf(entry);
  if (OUR_NAME.test(source) || source === inLauncher("pi")) return true;
  try {
    return (
      JSON.parse(readFileSync(resolve(piFolder, withoutTilde(source), "package.json"), "utf8")).name === PACKAGE_NAME
    );
  } catch {
    return false;
  }
}

/** The launcher takes the place of a plain path, which may move. Any other entry of ours stays, and needs no second. */
export function ourPiPackage(piFolder: string): Rule {
  const launcher = inLauncher("pi");
  const isPlainPath = (entry: unknown): boolean => typeof entry === "string" && !REMOTE.test(entry);
  return {
    wanted(current) {
      const entries = listIn(current);
      const ours = entries.filter((entry) => isOurs(entry, piFolder));
      if (ours.length === 0) return [...entries, launcher];
      const kept = ours.find((entry) => !isPlainPath(entry)) ?? ours[0];
      return entries.flatMap((entry, at) => {
        if (at === entries.indexOf(kept)) return isPlainPath(entry) ? launcher : entry;
        return ours.includes(entry) ? [] : [entry];
      });
    },
    removed: (current) => (Array.isArray(current) ? current.filter((entry) => !isOurs(entry, piFolder)) : current),
    shown: PACKAGE_NAME,
  };
}
