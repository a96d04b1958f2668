// dist/asking.cjs: the commands that ask, with their sidecar in the same process. A second Node takes too long to start.
import { access, constants } from "node:fs/promises";
import { dirname } from "node:path";
import { addAskingCommands } from "../cli/ask/commands.ts";
import { innerSidecar } from "../cli/own-sidecar.ts";
import { newProgram, runProgram } from "../cli/program.ts";
import { writeStored } from "../protocol/state-folder/stored-file.ts";
import { serve } from "../server/serve.ts";
import type { WantedCache } from "./code-cache.ts";

declare const wantedCache: WantedCache | undefined;

/** From the sidecar's start until the question is surely on the screen. */
const PAINTED_MS = 250;
/** What the sidecar's tidying of a slow disk may add to the command. */
const TIDYING_MS = 500;

async function saveCache({ path, content }: WantedCache): Promise<void> {
  await access(dirname(path), constants.W_OK);
  await writeStored(path, content());
}

innerSidecar.serve = (streams) => {
  // Without a cache, the next start is only slower.
  if (wantedCache) setTimeout(() => saveCache(wantedCache).catch(() => {}), PAINTED_MS).unref();
  return serve(streams, { isInHost: true });
};

const program = newProgram();
addAskingCommands(program);
void runProgram(program).then(() => setTimeout(() => process.exit(), TIDYING_MS).unref());
