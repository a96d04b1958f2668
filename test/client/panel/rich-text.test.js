import { expect, it } from "vitest";
import { markdownTheme, theme } from "../../../cli/terminal/themes.ts";
import { richLine } from "../../../client/panel/draw/rich-text.ts";

it("cuts a line", () => {
  expect(richLine("Ship `this` now", 10, { theme, markdownTheme })).toEqual({
    line: "Ship this…",
    width: 10,
    isWhole: false,
  });
});
