// ask-user.json. A new setting is one line here: the build derives its type, its default and its validator.
import { z } from "zod";
import { TOOL } from "../protocol/call/tool.ts";

/** A key that types nothing, since it must work in pi's editor too. */
const CHORD =
  /(?:shift\+)?(?:(?:ctrl|alt|super)\+(?:shift\+)?)+(?:[!-~]|space|up|down|left|right|home|end)|f(?:[1-9]|1[0-2])/;
/** What terminals send for Enter, Tab, Backspace and Esc, and pi's keys to quit. */
const TAKEN = /ctrl\+[cdhijm[]/;
const freeKey = z.string().regex(new RegExp(`^(?!${TAKEN.source}$)(?:${CHORD.source})$`));
const name = z.string().regex(/^[\w-]{1,64}$/);
const isOn = z.boolean().default(true).describe("true or false");

export const Settings = z.object({
  toolName: name.default(TOOL.name).describe("up to 64 letters, digits, _ or -"),
  bell: isOn,
  timeouts: isOn,
  guidance: isOn,
  collapseKey: freeKey
    .default("ctrl+\\")
    .meta({ description: 'a free key such as "alt+q" or "f2"', ignoresCase: true }),
  panel: isOn,
  notePrompts: isOn,
});
export type Settings = z.infer<typeof Settings>;
