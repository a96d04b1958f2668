import { join } from "node:path";
import { digest, stateDirectory } from "../../../protocol/state-folder/folders.ts";
import { socketIn } from "../../../protocol/wire/socket-paths.ts";
import { folderIn } from "../setup/agent-setup.ts";

export const codexHome = (): string => folderIn("CODEX_HOME", ".codex");

export const daemonSocketPath = (): string => join(codexHome(), "app-server-control", "app-server-control.sock");

/** The socket carries no messages. Only one process can listen there, and that process is this daemon's adapter. */
export function adapterSocketPath(): string {
  const name = `codex-${digest(`${stateDirectory()}\n${codexHome()}`).slice(0, 16)}`;
  return socketIn(join(stateDirectory(), "adapters"), name, name);
}
