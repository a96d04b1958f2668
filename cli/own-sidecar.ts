// Apart from the code that uses a sidecar, so that `serve` starts without loading that.
import { fileURLToPath } from "node:url";

/** Holds from the source in cli/ and from the bundle in dist/ alike. */
export const SIDECAR_SCRIPT = fileURLToPath(new URL("../dist/sidecar.cjs", import.meta.url));

export const CLIENT = "ask-sidecar";
