// Where our scripts are. This is a file of its own, so that `serve` starts without the code that uses a sidecar.
import { fileURLToPath } from "node:url";
import type { Serve } from "../client/sidecar/inner-sidecar.ts";

/** The relative path is right both from the source in cli/ and from the bundle in dist/. */
export const SIDECAR_SCRIPT = fileURLToPath(new URL("../dist/sidecar.cjs", import.meta.url));
export const CLI_SCRIPT = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

/** launcher/asking.ts sets this, for a question on the command's own terminal. No host may import server/. */
export const innerSidecar: { serve?: Serve } = {};

export const CLIENT = "ask-sidecar";

/** How a command names itself to a sidecar, and which one it starts. */
export const STARTER = { client: CLIENT, script: SIDECAR_SCRIPT };
