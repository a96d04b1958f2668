import type { StdioOptions } from "node:child_process";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { View } from "../../protocol/schemas/view.ts";

/** What a host knows of the machine around the panel. */
export interface HostTools {
  cwd: string;
  /** The host's own setting, which goes before the environment's. */
  editorCommand?(): string | undefined;
  /** Where the host keeps its copy of `fd`. */
  toolsFolder?: string;
  /** Gives the terminal to another program for as long as `work` lasts. */
  lendTerminal<Value>(work: (stdio: StdioOptions) => Promise<Value>): Promise<Value>;
}

/** Undefined if the asker named no folder, or its folder is not on this machine. */
export function askersFolder({ folder }: View, { cwd }: HostTools): string | undefined {
  try {
    return folder !== undefined && statSync(resolve(cwd, folder)).isDirectory() ? resolve(cwd, folder) : undefined;
  } catch {
    return undefined;
  }
}
