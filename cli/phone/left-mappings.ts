// Removes the page's mappings from Tailscale. One that has to stay is remembered, since it would lead the tailnet to
// whichever program takes the page's port next.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { fieldsIn } from "../../protocol/plain-data.ts";
import { lastingDirectory } from "../../protocol/state-folder/folders.ts";
import { readStored, writeStored } from "../../protocol/state-folder/stored-file.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { isMapping } from "./stored-web.ts";
import { type Mapping, removeMapping } from "./tailscale.ts";

interface LeftMappings {
  version: 1;
  mappings: Mapping[];
}

const TRY_AGAIN = "To remove the mapping later, run `ask-sidecar phone web --off` or";

const storedPath = (): string => join(lastingDirectory(), "phone", "left-mappings.json");

function isLeftMappings(value: unknown): value is LeftMappings {
  const { version, mappings } = fieldsIn(value);
  return version === 1 && Array.isArray(mappings) && mappings.every(isMapping);
}

export async function leftMappings(): Promise<Mapping[]> {
  const reading = await readStored(storedPath(), isLeftMappings);
  return reading.kind === "found" ? reading.stored.mappings : [];
}

/** Also tries those that were left earlier, but for `inUse`. Resolves with sentences for the person if any has to stay. */
export async function dropMappings(mapping: Mapping | undefined, inUse?: Mapping): Promise<string | undefined> {
  const unused = [...(await leftMappings()), mapping ?? []]
    .flat()
    .filter((each) => each.httpsPort !== inUse?.httpsPort);
  const stored: LeftMappings = { version: 1, mappings: [] };
  const faults: string[] = [];
  for (const each of unused) {
    await removeMapping(each).catch((error) => {
      stored.mappings.push(each);
      const byHand = `tailscale serve --https=${each.httpsPort} --set-path=/ off`;
      faults.push(`Tailscale still has the page's mapping. ${messageOf(error)} ${TRY_AGAIN} \`${byHand}\`.`);
    });
  }
  await (faults.length > 0 ? writeStored(storedPath(), stored) : rm(storedPath(), { force: true }));
  return faults.join(" ") || undefined;
}
