import { once } from "node:events";
import { isNobodyListening } from "./errors.ts";
import { connectPrivately } from "./pipe-owner.ts";

/** Whether anybody listens at this socket. A fault that says neither counts as yes. */
export async function isLive(path: string): Promise<boolean> {
  const probe = connectPrivately(path);
  try {
    await once(probe, "connect");
    return true;
  } catch (error) {
    return !isNobodyListening(error);
  } finally {
    probe.destroy();
  }
}
