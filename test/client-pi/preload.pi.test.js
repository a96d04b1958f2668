import { describe, expect, test } from "vitest";
import { pick } from "../support/calls.js";
import { DEFAULT_LINES, startPi } from "../support/pi.js";
import { withPreload } from "../support/preload.js";

describe("with a preload that prints", () => {
  test.each(DEFAULT_LINES)("$name pi asks", async (line) => {
    const pi = await startPi(line, { scratch: withPreload() });
    await pi.ask(pick());
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "pick", answer: "Alpha" }]);
  });
});
