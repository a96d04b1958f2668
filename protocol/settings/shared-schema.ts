// settings.json, for every host. A new setting is one line here, as in client-pi/settings-schema.ts.
import { z } from "zod";

export const SharedSettings = z.object({
  share: z.boolean().default(true).describe("true or false"),
});
export type SharedSettings = z.infer<typeof SharedSettings>;
