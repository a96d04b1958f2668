// What `setup claude` does about the hooks' flag and the plugin that holds the mod.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { CLAUDE_SETTINGS, LAUNCHER, makeHome } from "./agent-home.js";

const PLUGIN = ".claude/skills/ask-sidecar";

const hooksIn = (home) => Object.values(home.json(CLAUDE_SETTINGS).hooks).flat();
const flagsIn = (home) => hooksIn(home).map(({ hooks }) => hooks[0].command.includes("hook claude --approvals;"));

it("links the plugin, which names the launcher, unless the run is dry or has --no-hook", async () => {
  const home = makeHome();
  expect((await home.setup("claude", "--dry-run")).stdout).toContain(`Would change ~/${PLUGIN}`);
  expect(existsSync(home.path(".claude"))).toBe(false);
  for (const flag of ["--no-hook", "--remove"]) {
    await home.setup("claude");
    expect(home.read(`${PLUGIN}/hooks/register.js`)).toContain(JSON.stringify([home.path(LAUNCHER), "hook", "claude"]));
    await home.setup("claude", flag);
    expect(readdirSync(home.path(".claude"))).toEqual(["settings.json"]);
  }
});

it("has doctor name a link that is gone, and leaves a folder of the user's in its place", async () => {
  const home = makeHome();
  await home.setup("claude");
  rmSync(home.path(PLUGIN));
  expect((await home.doctor()).stdout).toContain(`~/${PLUGIN} is missing`);
  home.write(`${PLUGIN}/SKILL.md`, "Mine.");
  expect(await home.setup("claude")).toMatchObject({ code: 1, stderr: expect.stringContaining("not ours") });
  expect((await home.setup("claude", "--remove")).code).toBe(0);
  expect(home.read(`${PLUGIN}/SKILL.md`)).toBe("Mine.");
});

it("gives the hooks --approvals, and takes it back", async () => {
  const home = makeHome();
  await home.setup("claude", "--approvals");
  expect(flagsIn(home)).toEqual([true, true, true]);
  await home.setup("claude");
  expect(flagsIn(home)).toEqual([false, false, false]);
});

it("widens the hook that an earlier release set up for questions alone, and keeps the user's additions", async () => {
  const hook = { type: "command", command: "ask-sidecar hook claude", statusMessage: "Asking" };
  const home = makeHome({
    [CLAUDE_SETTINGS]: { hooks: { PermissionRequest: [{ matcher: "AskUserQuestion", hooks: [hook] }] } },
  });
  await home.setup("claude");
  expect(home.json(CLAUDE_SETTINGS).hooks.PermissionRequest).toEqual([
    { hooks: [expect.objectContaining({ statusMessage: "Asking" })] },
  ]);
});
