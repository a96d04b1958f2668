import { fieldsIn } from "../../../protocol/plain-data.ts";
import { CHOICES, commandIn, startsOurServer } from "../setup/server-command.ts";
import type { Daemon } from "./daemon.ts";

export interface OurEntry {
  server: string;
  approvals: boolean;
}

/**
 * Our server's entry in the user's own settings, as they are now. The daemon outlives its terminals, so a flag on the
 * adapter's command line would outlive the `setup` that took it back. A project's settings do not count.
 */
export async function readOurEntry(daemon: Daemon): Promise<OurEntry | undefined> {
  const { config } = await daemon.request("config/read", {});
  for (const [server, entry] of Object.entries(fieldsIn(fieldsIn(config).mcp_servers))) {
    const command = commandIn(entry);
    if (!startsOurServer(command) || fieldsIn(entry).enabled === false) continue;
    return { server, approvals: command.includes(CHOICES.approvals.on) };
  }
  return undefined;
}
