import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NODE } from "./support/paths.js";
import { makeWindowsUser } from "./support/windows.js";

const readJson = (user, name) => JSON.parse(readFileSync(join(user.home, name), "utf8"));

test("`doctor` starts a sidecar, names the user's folders, and finds an agent by its .cmd shim", async () => {
  const user = makeWindowsUser();
  user.write(join(user.bin, "codex.cmd"), "@exit /b 1\r\n");
  const { code, stdout, stderr } = await user.runCommand(["doctor"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toContain(`on win32 x64, ${NODE}`);
  expect(stdout).toMatch(/^Sidecar .*starts\)$/m);
  expect(stdout).toMatch(/^Journal .*café home\\AppData\\Local\\ask-sidecar\\Log\\journal$/m);
  expect(stdout).toMatch(/^Codex +not set up/m);
});

test("the command that `setup` stores starts the MCP server, and `--remove` takes it out", async () => {
  const user = makeWindowsUser();
  const other = { command: "other.exe" };
  user.write(join(user.home, ".claude.json"), { mcpServers: { other } });
  expect(await user.runCommand(["setup", "claude"])).toMatchObject({ code: 0, stderr: "" });

  const { command, args, env } = readJson(user, ".claude.json").mcpServers["ask-user"];
  const { client } = await user.connectMcp([command, ...args], { env });
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("ask_user");
  await client.close();
  expect((await user.runCommand(["doctor"])).stdout).toMatch(/^Claude Code +set up, in/m);
  const [hook] = readJson(user, ".claude/settings.json").hooks.Stop[0].hooks;
  expect(hook).toMatchObject({ command: NODE, args: [args[0], "hook", "claude"] });

  expect(await user.runCommand(["setup", "claude", "--remove"])).toMatchObject({ code: 0, stderr: "" });
  expect(readJson(user, ".claude.json")).toEqual({ mcpServers: { other } });
  expect(readJson(user, ".claude/settings.json")).toEqual({});
  expect(existsSync(join(user.home, "AppData/Local/ask-sidecar/Data"))).toBe(false);
});
