// settings.json, for every host. A new setting is one line here, as in client-pi/settings-schema.ts.
import { z } from "zod";

/** The server, any path that it is served under, and a name that ntfy takes. */
const TOPIC_URL = /^https?:\/\/(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?(?:\/[^\s/?#]+)*\/[\w-]{1,64}\/?$/;
/** A push holds a signed token, so only loopback may go without TLS. */
const SERVICE_ORIGIN =
  /^(?:https:\/\/(?:[\w.-]+|\[[\da-fA-F:.]+\])|http:\/\/(?:localhost|127(?:\.\d{1,3}){3}|\[::1\]))(?::\d{1,5})?\/?$/;
const isOn = z.boolean().default(true).describe("true or false");

const Notify = z.object({
  terminal: isOn,
  afterSeconds: z.number().min(0).max(86_400).default(60).describe("a number from 0 to 86400"),
  ntfy: z
    .string()
    .regex(TOPIC_URL)
    .optional()
    .describe("a topic's URL, such as https://ntfy.sh/NAME, with no login or query"),
  ntfyTokenFile: z.string().min(1).optional().describe("the path of a file that holds an access token"),
  command: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('a list of a program and its arguments, such as ["node", "~/notify.js"], since no shell runs it'),
  pushService: z
    .string()
    .regex(SERVICE_ORIGIN)
    .optional()
    .describe("an address with no path, such as https://push.example.net, or one with http:// on this machine"),
  text: isOn,
});
export type NotifySettings = z.infer<typeof Notify>;

export const SharedSettings = z.object({
  share: isOn,
  waits: z
    .object({ approval: isOn, plan: isOn, reply: isOn, question: isOn })
    .prefault({})
    .meta({ description: 'an object, such as {"reply": false}' }),
  notify: Notify.prefault({}).meta({ description: 'an object, such as {"afterSeconds": 30}', isPrivate: true }),
});
export type SharedSettings = z.infer<typeof SharedSettings>;
