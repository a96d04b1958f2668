// pi's adapter is part of its extension, in client-pi/waits/.
import { join, resolve } from "node:path";
import { withoutTilde } from "../../../protocol/settings/shared.ts";
import type { AgentSetup } from "../setup/agent-setup.ts";
import { json } from "../setup/json-text.ts";
import { ourPiPackage } from "./pi-package.ts";

/** pi expands a tilde in its variable. */
const piFolder = (): string => resolve(withoutTilde(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent"));

export default {
  choices: [],
  otherFiles: [
    {
      file: () => ({ path: join(piFolder(), "settings.json"), syntax: json() }),
      settings: () => [[["packages"], ourPiPackage(piFolder())]],
    },
  ],
} satisfies AgentSetup;
