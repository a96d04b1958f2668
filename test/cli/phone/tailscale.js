import { chmodSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { SYSTEM_NODE } from "../../support/scratch.js";

export const MACHINE = "desk.tail1234.ts.net";

/** Puts a stand-in for `tailscale` on the scratch's PATH, and nothing else, so that no test can meet the real one. */
export function installTailscale(scratch, state = {}) {
  const source = join(import.meta.dirname, "fixtures/tailscale.cjs");
  const program = scratch.write("bin/tailscale", `#!/bin/sh\nNODE_OPTIONS= exec "${SYSTEM_NODE}" "${source}" "$@"\n`);
  chmodSync(program, 0o755);
  const path = scratch.write("tailscale.json", { name: MACHINE, backend: "Running", https: "on", ...state });
  Object.assign(scratch.env, { PATH: dirname(program), STAND_IN_TAILSCALE: path });
  const read = () => JSON.parse(readFileSync(path, "utf8"));
  return {
    config: () => read().serve ?? {},
    /** `backend` may be `none`, for no daemon. `https` is `on`, `waits` or `refused`. */
    set: (changes) => renameSync(scratch.write("tailscale.next", { ...read(), ...changes }), path),
  };
}
