// Every method: `initialize`, which all three roles begin with, and those of each role.
// The schemas run only in the build, which turns them into JSON Schema and ajv validators.
// Everything else imports their types alone.
import { z } from "zod";
import * as asker from "./asker.ts";
import * as host from "./host.ts";
import * as screen from "./screen.ts";

export const requests = {
  initialize: {
    from: "host",
    params: z.object({
      protocolVersion: z.number(),
      client: z.object({ name: z.string() }),
      ...screen.ScreenFields.shape,
      ...host.HostFields.shape,
    }),
    result: z.object({
      protocolVersion: z.int(),
      server: z.object({ name: z.string(), version: z.string() }),
      tool: z.object({ name: z.string(), description: z.string(), inputSchema: z.record(z.string(), z.unknown()) }),
      socket: z.string().optional(),
      screenSocket: z.string().optional().describe("Where screens attach, for a host with `waitsForScreens`."),
      audience: asker.Audience.optional().describe(
        "Only from the shared sidecar, to an asker: who would see a question now.",
      ),
      mayRestart: z.boolean().optional().describe("Never sent."),
      auto: z.boolean(),
      now: z.number().optional().describe("Only to the web page: the server's clock, in milliseconds since 1970."),
      keyTimes: z
        .record(z.string(), z.number())
        .optional()
        .describe("Milliseconds, for a host that tells held and early keys by their timing."),
      features: z.array(z.string()).optional().describe("What it can do. A peer checks that it has all that it needs."),
    }),
  },
  ...asker.requests,
  ...screen.requests,
  ...host.requests,
} as const;

export const notifications = { ...asker.notifications, ...screen.notifications, ...host.notifications } as const;

type Methods = typeof requests & typeof notifications;
export type RequestName = keyof typeof requests;
export type NotificationName = keyof typeof notifications;
export type MethodName = keyof Methods;
export type Params<Method extends MethodName> = z.infer<Methods[Method]["params"]>;
export type Result<Method extends RequestName> = z.infer<(typeof requests)[Method]["result"]>;

interface MethodsOfRole {
  asker: keyof typeof asker.requests | keyof typeof asker.notifications;
  screen: keyof typeof screen.requests | keyof typeof screen.notifications;
  host: Exclude<MethodName, "initialize">;
}
export type Role = keyof MethodsOfRole;

/** The methods that a peer in this role sends to the sidecar, after `initialize`. */
export type SentBy<Peer extends Role> = MethodsOfRole[Peer] &
  { [Method in MethodName]: Methods[Method]["from"] extends "host" ? Method : never }[MethodName];
