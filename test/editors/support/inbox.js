import { inTerminal } from "../../cli/command.js";

export async function openInbox(scratch, size) {
  const inbox = inTerminal(scratch, ["inbox"], size);
  await inbox.waitFor("The inbox is open.");
  return inbox;
}
