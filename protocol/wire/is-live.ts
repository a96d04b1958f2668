import { once } from "node:events";
import { createConnection } from "node:net";
import { isNobodyListening } from "./errors.ts";

/** Whether anybody listens at this socket. A fault that says neither counts as yes. */
export async function isLive(path: string): Promise<boolean> {
  const probe = createConnection(path);
  try {
    await once(probe, "connect");
    return true;
  } catch (error) {
    return !isNobodyListening(error);
  } finally {
    probe.destroy();
  }
}
