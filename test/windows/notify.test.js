import { join } from "node:path";
import { expect, test } from "vitest";
import { textSoFar } from "../support/text-so-far.js";
import { onWindows } from "./support/paths.js";
import { makeWindowsUser } from "./support/windows.js";

const SCRIPT = `const { readFileSync, writeFileSync } = require("node:fs");
writeFileSync(process.argv[2], readFileSync(0));`;

test("notify.command may name a .cmd file on the PATH, and gets its arguments and the event", async () => {
  const user = makeWindowsUser();
  const received = join(user.root, "the event.json");
  user.write(join(user.bin, "tell-me.cjs"), SCRIPT);
  user.write(join(user.bin, "tell-me.cmd"), '@node "%~dp0tell-me.cjs" %*\r\n');
  user.write(user.settingsFile, { notify: { command: ["tell-me", onWindows(received)] } });
  expect((await user.runCommand(["doctor", "--notify"])).stdout).toMatch(/^Test of .* sent$/m);
  expect(JSON.parse(textSoFar(received))).toMatchObject({ version: 1 });
});
