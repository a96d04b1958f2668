import { setTimeout as sleep } from "node:timers/promises";
import type { Result } from "../../protocol/schemas/methods.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { CommandFailed, runCommand } from "./command.ts";
import type { PushEvent } from "./event.ts";
import { sendToNtfy } from "./ntfy.ts";

const LIMIT_SECONDS = 10;

export type Delivery = Result<"notify/test">["targets"][number];

interface PushTarget {
  name: keyof NotifySettings;
  fixIfSlow: string;
  send(event: PushEvent, signal: AbortSignal): Promise<void>;
}

/** A new kind of target is one row here. */
export function targetsIn({ ntfy, ntfyTokenFile, command }: NotifySettings): PushTarget[] {
  const targets: (PushTarget | "" | undefined)[] = [
    ntfy && {
      name: "ntfy",
      fixIfSlow: "Check the network, and the server.",
      send: (event, signal) => sendToNtfy(ntfy, ntfyTokenFile, event, signal),
    },
    command && {
      name: "command",
      fixIfSlow: "Have it start slow work in the background.",
      send: (event, signal) => runCommand(command, event, signal),
    },
  ];
  return targets.flatMap((target) => target || []);
}

/** Never rejects. The target is stopped at the time limit, or at once by `stopped`. */
export async function deliver(target: PushTarget, event: PushEvent, stopped: AbortSignal): Promise<Delivery> {
  const { name } = target;
  const done = new AbortController();
  const signal = AbortSignal.any([stopped, done.signal]);
  const tooSlow = { name, fault: `It took over ${LIMIT_SECONDS} seconds, and was stopped. ${target.fixIfSlow}` };
  try {
    const sent = target.send(event, signal).then(() => ({ name }));
    return await Promise.race([sent, sleep(LIMIT_SECONDS * 1000, tooSlow, { signal })]);
  } catch (error) {
    return { name, fault: messageOf(error), output: (error instanceof CommandFailed && error.output) || undefined };
  } finally {
    done.abort();
  }
}
