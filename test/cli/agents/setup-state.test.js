import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLAUDE_SETTINGS, copyInstall, FILES, LAUNCHER, makeHome } from "./agent-home.js";

describe("setup with no name", () => {
  it("lists each agent's state, and starts none", async () => {
    const home = makeHome({ [FILES.opencode]: { mcp: { "ask-user": { command: ["other"] } } } });
    chmodSync(home.scratch.write("bin/codex", '#!/bin/sh\n: >"$HOME/started"\n'), 0o755);
    await home.setup("claude", "--no-hook");
    expect((await home.setup()).stdout.split("\n")).toEqual([
      "pi           not found on PATH",
      "Claude Code  set up with --no-hook, in ~/.claude.json",
      "Codex        not set up. Run `ask-sidecar setup codex`",
      "Gemini CLI   not found on PATH",
      `opencode     not set up: ~/${FILES.opencode} has a server named ask-user that is not ours`,
      "",
    ]);
    await home.setup("codex", "--dry-run");
    expect((await home.doctor()).code).toBe(0);
    expect(home.read("started")).toBeUndefined();
  });
});

describe("doctor", () => {
  it.each(Object.keys(FILES))("tells another copy from a moved one for %s, which setup mends", async (name) => {
    const home = makeHome();
    const cli = copyInstall(home.scratch, "copy");
    await home.run(cli, "setup", name);
    const other = await home.doctor();
    expect(other).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`set up with another copy, ${join(cli, "../..")}.`),
    });

    rmSync(cli);
    const gone = `✗ its launcher, or the copy that it started, is gone. Run \`ask-sidecar setup ${name}\``;
    expect(await home.doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining(gone) });

    await home.setup(name);
    expect(await home.doctor()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`set up, in ~/${FILES[name]}`),
    });
  });

  it("finds that the launcher is gone, and keeps the user's flags in its advice", async () => {
    const home = makeHome();
    await home.setup("codex", "--no-prefer-inbox");
    rmSync(home.path(LAUNCHER));
    const advice = "is gone. Run `ask-sidecar setup codex --no-prefer-inbox`";
    expect(await home.doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining(advice) });
  });

  it("names the settings that are missing", async () => {
    const home = makeHome();
    await home.setup("claude");
    home.write(CLAUDE_SETTINGS, {});
    const { code, stdout } = await home.doctor();
    expect(code).toBe(1);
    expect(stdout).toMatch(/Claude Code +✗ .*permissions\.allow, hooks\.PermissionRequest/);
  });

  it("counts a broken file as a fault only for an agent that is set up", async () => {
    const home = makeHome();
    await home.setup("claude");
    home.write(FILES.gemini, "{");
    expect(await home.doctor()).toMatchObject({ code: 0, stdout: expect.stringMatching(/Gemini CLI +~.* be parsed/) });
    home.write(CLAUDE_SETTINGS, "{");
    expect(await home.doctor()).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Claude Code +✗ .* be parsed/),
    });
  });
});
