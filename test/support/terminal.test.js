import { expect, test } from "vitest";
import { Terminal } from "./terminal.js";

test("a wait that fails shows the screen", async () => {
  const terminal = new Terminal(process.execPath, ["-e", "console.log('only this\\x07\\x1b]0;named\\x07')"]);
  await expect(terminal.waitFor("something else")).rejects.toThrow(/has ended.*│only this/s);
  expect(terminal).toMatchObject({ bells: 1, title: "named" });
});
