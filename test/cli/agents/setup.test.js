import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { describe, expect, it } from "vitest";
import { CLAUDE_HOOKS } from "../../../cli/agents/claude/claude-events.ts";
import { digest } from "../../../protocol/state-folder/folders.ts";
import { runProgram } from "../../support/program.js";
import { ROOT } from "../../support/scratch.js";
import { CLI } from "../../support/sidecar.js";
import { CLAUDE_SETTINGS, copyInstall, FILES, LAUNCHER, makeHome } from "./agent-home.js";

const DAY_MS = 86_400_000;
const BACKGROUND = "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS";
const NAMES = Object.keys(FILES);

const codexEntry = (home) => parseToml(home.read(FILES.codex)).mcp_servers["ask-user"];
const claudeEntry = (home) => home.json(FILES.claude).mcpServers["ask-user"];
const hookCommands = (home) =>
  Object.values(home.json(CLAUDE_SETTINGS).hooks).flatMap((groups) =>
    groups.flatMap(({ hooks }) => hooks.map(({ command }) => command)),
  );

describe.each(NAMES)("setup %s", (name) => {
  it("says what it would change, changes that, and changes nothing the second time", async () => {
    const home = makeHome();
    const dry = await home.setup(name, "--dry-run");
    expect(home.all()).toEqual({});
    expect(dry.stdout).toContain(`Would change ~/${FILES[name]}:`);

    const real = await home.setup(name);
    const changes = ({ stdout }) => stdout.match(/^ {2}\+ .*/gm);
    expect(real).toMatchObject({ code: 0, stderr: "" });
    expect(changes(real)).toEqual(changes(dry));
    expect(real.stdout).toContain(`There is no \`${name}\` on your PATH`);

    const written = home.all();
    expect((await home.setup(name)).stdout).toMatch(/^[\w ]+ is already set up\.\n$/);
    expect((await home.setup(name, "--remove", "--dry-run")).stdout).toMatch(/^ {2}- \w+\.ask-user$/m);
    expect(home.all()).toEqual(written);
  });

  it("makes no file when there is nothing to remove", async () => {
    const home = makeHome();
    expect(await home.setup(name, "--remove")).toMatchObject({ code: 0, stdout: expect.stringMatching(/nothing/) });
    expect(home.all()).toEqual({});
  });
});

describe("the server's entry", () => {
  it("names the launcher by its full path, and waits a day", async () => {
    const home = makeHome();
    await home.setup(...NAMES);
    const [command, args] = [home.path(LAUNCHER), ["mcp"]];
    expect(claudeEntry(home)).toEqual({
      type: "stdio",
      alwaysLoad: true,
      command,
      args: [...args, "--prefer-inbox", "--beside-hook"],
      timeout: DAY_MS,
    });
    expect(codexEntry(home)).toMatchObject({
      command,
      args: [...args, "--prefer-inbox"],
      tool_timeout_sec: 86_400,
    });
    expect(codexEntry(home)).not.toHaveProperty("required");
    expect(home.json(FILES.gemini).mcpServers["ask-user"]).toEqual({
      command,
      args,
      timeout: DAY_MS,
      trust: true,
    });
    expect(home.json(FILES.opencode).mcp["ask-user"]).toEqual({
      type: "local",
      command: [command, ...args],
      timeout: DAY_MS,
    });
  });

  it("has Codex pass on every variable of ours that the source reads", async () => {
    const home = makeHome();
    await home.setup("codex");
    const read = ["protocol", "server", "client", "cli"]
      .flatMap((layer) => readdirSync(join(ROOT, layer), { recursive: true }).map((file) => join(ROOT, layer, file)))
      .filter((file) => file.endsWith(".ts"))
      .flatMap((file) => readFileSync(file, "utf8").match(/(?<=env\.|")ASK_SIDECAR_\w+/g) ?? []);
    // Only a hook of Claude Code's reads this one.
    expect(new Set([...codexEntry(home).env_vars, "ASK_SIDECAR_CLAUDE_MOD"])).toEqual(
      new Set([...read, "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CODEX_HOME"]),
    );
  });

  it("takes over one written by hand, and keeps the user's keys, choices and longer time-out", async () => {
    const own = 'env = { A = "1" } # mine\ntool_timeout_sec = 999999.0\nrequired = false\n';
    const home = makeHome({
      [FILES.codex]: `[mcp_servers.ask-user]\ncommand = "ask-sidecar"\nargs = ["mcp"]\nenabled = false\nenv_vars = ["DISPLAY"]\n${own}`,
      [FILES.claude]: {
        mcpServers: { "ask-user": { command: "node", args: [CLI, "mcp"], env: { A: "1" }, timeout: 5000 } },
      },
    });
    expect((await home.setup("codex", "--no-prefer-inbox")).stdout).toContain("(in place of ask-sidecar)");
    expect(home.read(FILES.codex)).toContain(own);
    expect(codexEntry(home)).toMatchObject({ command: home.path(LAUNCHER), args: ["mcp"], enabled: true });
    expect(codexEntry(home).env_vars.slice(0, 2)).toEqual(["DISPLAY", "ASK_SIDECAR_SOCKET"]);

    expect((await home.setup("claude")).stdout).toContain("~ mcpServers.ask-user.timeout: 86400000 (in place of 5000)");
    expect(claudeEntry(home)).toMatchObject({ command: home.path(LAUNCHER), env: { A: "1" } });
  });

  it("loses the `required` that release 63f4105 wrote, and nothing around it", async () => {
    const home = makeHome();
    await home.setup("codex");
    const wanted = home.read(FILES.codex).replace("omit_tools_from", "# Mine.\n$&");
    home.write(FILES.codex, wanted.replace("omit_tools_from", "required = true\n$&"));
    expect(await home.doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining("ask-user.required") });
    await home.setup("codex");
    expect(home.read(FILES.codex)).toBe(wanted);
  });

  it.each([
    ["another command", () => ({ command: "uvx", args: ["ask-user-mcp"] })],
    ["an address", () => ({ type: "http", url: "http://localhost/mcp" })],
    [
      "another package's cli.js",
      ({ scratch }) => ({ command: "node", args: [scratch.write("dist/cli.js", ""), "mcp"] }),
    ],
  ])("is left alone, with its permission, when it has %s", async (_, entryIn) => {
    const home = makeHome({ [CLAUDE_SETTINGS]: { permissions: { allow: ["mcp__ask-user__ask_user"] } } });
    home.write(FILES.claude, { mcpServers: { "ask-user": entryIn(home) } });
    const before = home.all();
    expect(await home.setup("claude")).toMatchObject({ code: 1, stderr: expect.stringMatching(/not ours\. Rename/) });
    expect(await home.setup("claude", "--remove")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/It stays/),
    });
    expect(home.all()).toEqual(before);
  });
});

describe("Claude Code's settings", () => {
  const theirs = { type: "command", command: "node /opt/other/dist/cli.js hook claude" };

  it("get each hook after the user's own, and are as before once it is removed", async () => {
    const hooks = Object.fromEntries(CLAUDE_HOOKS.map(({ event }) => [event, [{ hooks: [theirs] }]]));
    const before = JSON.stringify({ permissions: { allow: ["Read"] }, hooks }, null, 2);
    const home = makeHome({ [CLAUDE_SETTINGS]: before });
    await home.setup("claude");
    const settings = home.json(CLAUDE_SETTINGS);
    expect(settings.permissions.allow).toEqual(["Read", "mcp__ask-user__ask_user"]);
    for (const { event, matcher, timeoutSeconds: timeout, async } of CLAUDE_HOOKS) {
      const ours = { type: "command", command: expect.stringContaining(LAUNCHER), timeout, async };
      expect(settings.hooks[event][0]).toEqual({ hooks: [theirs] });
      expect(settings.hooks[event]).toContainEqual({ matcher, hooks: [ours] });
    }
    await home.setup("claude", "--remove");
    expect(home.read(CLAUDE_SETTINGS)).toBe(before);
  });

  it("lose a hook of ours that is in the user's group, or on an event that is no longer used", async () => {
    const old = { type: "command", command: "ask-sidecar hook claude" };
    const hooks = { PreCompact: [{ hooks: [old, theirs] }], PostCompact: [{ hooks: [old] }] };
    const home = makeHome({ [CLAUDE_SETTINGS]: { hooks } });
    await home.setup("claude");
    expect(home.json(CLAUDE_SETTINGS).hooks.PreCompact).toEqual([{ hooks: [theirs] }]);
    expect(home.json(CLAUDE_SETTINGS).hooks).not.toHaveProperty("PostCompact");
  });

  it("keep what the user changed in our hook", async () => {
    const home = makeHome();
    await home.setup("claude");
    const settings = home.json(CLAUDE_SETTINGS);
    Object.assign(settings.hooks.PermissionRequest[0].hooks[0], { timeout: 2_000_000, statusMessage: "Asking" });
    home.write(CLAUDE_SETTINGS, settings);
    expect((await home.setup("claude")).stdout).toContain("already set up");
  });

  it("trade the hooks for a call that stays in front with --no-hook, and back without it", async () => {
    const home = makeHome();
    await home.setup("claude");
    const withHook = home.json(CLAUDE_SETTINGS);
    await home.setup("claude", "--no-hook");
    expect(home.json(CLAUDE_SETTINGS)).toEqual({
      permissions: withHook.permissions,
      env: { [BACKGROUND]: "86400017" },
    });
    expect(claudeEntry(home).args).toEqual(["mcp", "--prefer-inbox"]);
    await home.setup("claude");
    expect(home.json(CLAUDE_SETTINGS)).toEqual(withHook);
  });

  const RUNS = [[], ["--remove"], ["--no-hook"], [], ["--no-hook"], ["--remove"]];

  it.each(["0", "86400000"])("keep the user's own time of %s before a call goes to the background", async (time) => {
    const home = makeHome({ [CLAUDE_SETTINGS]: { env: { [BACKGROUND]: time } } });
    for (const flags of RUNS) {
      await home.setup("claude", ...flags);
      expect(home.json(CLAUDE_SETTINGS).env).toEqual({ [BACKGROUND]: time });
    }
  });

  it("keep a hook of the user's that runs ours among other commands", async () => {
    const other = makeHome();
    await other.setup("claude");
    const [ours] = hookCommands(other);
    const commands = [
      "notify-send x; ask-sidecar hook claude",
      "ask-sidecar hook claude | tee -a ~/answers.log",
      `notify-send x; ${ours}`,
      ours.replace("then exec", "then notify-send x; exec"),
    ];
    const group = { hooks: commands.map((command) => ({ type: "command", command })) };
    const before = { hooks: { Stop: [group], PermissionRequest: [group], Notification: [group] } };
    const home = makeHome({ [CLAUDE_SETTINGS]: before });
    for (const flags of RUNS) {
      await home.setup("claude", ...flags);
      for (const event of Object.keys(before.hooks)) expect(home.json(CLAUDE_SETTINGS).hooks[event][0]).toEqual(group);
    }
    expect(home.json(CLAUDE_SETTINGS)).toEqual(before);
  });

  it.each([
    [{ hooks: { Stop: [], PreCompact: [] } }],
    [{ hooks: {}, env: {}, permissions: {} }],
    [{ permissions: { allow: [] } }],
  ])("keep the user's empty lists and tables in %j", async (before) => {
    const home = makeHome({ [CLAUDE_SETTINGS]: before });
    for (const flags of RUNS) {
      await home.setup("claude", ...flags);
      if (flags.includes("--remove")) expect(home.json(CLAUDE_SETTINGS)).toEqual(before);
    }
    expect(readdirSync(join(home.scratch.stateDir, "setup"))).toEqual([]);
  });

  it("keep the empty list that the stored sample names", async () => {
    const home = makeHome();
    await home.setup("claude");
    const sample = readFileSync(join(ROOT, "test/fixtures/setup-v1/filled-lists.json"));
    home.scratch.write(`state/setup/${digest(home.path(CLAUDE_SETTINGS))}.json`, sample);
    await home.setup("claude", "--remove");
    expect(home.json(CLAUDE_SETTINGS)).toEqual({ hooks: { Stop: [] } });
  });

  it("have a hook that runs from any path, and is silent once that is gone", async () => {
    const home = makeHome();
    const awkward = `it's "my" $HOME; \`copy\``;
    home.scratch.env.XDG_DATA_HOME = home.path(awkward);
    const cli = copyInstall(home.scratch, awkward);
    await home.run(cli, "setup", "claude");
    const runHook = () => runProgram("/bin/sh", ["-c", hookCommands(home)[0]], home.scratch);
    home.scratch.write(cli, "console.log(process.argv.slice(2).join())");
    expect((await runHook()).stdout).toBe("hook,claude\n");
    rmSync(cli);
    expect(await runHook()).toMatchObject({ code: 0, stdout: "", stderr: "" });
    rmSync(home.path(awkward), { recursive: true });
    expect(await runHook()).toMatchObject({ code: 0, stdout: "", stderr: "" });

    await home.setup("claude");
    expect(hookCommands(home)).toHaveLength(CLAUDE_HOOKS.length);
  });

  it("have the hook of release 63f4105 replaced, and not a second one added", async () => {
    const [node, cli] = ["'/old/it'\\''s/node'", "'/old/dist/cli.js'"];
    const command = `if [ -x ${node} ] && [ -f ${cli} ]; then exec ${node} ${cli} hook claude; fi # ask-sidecar`;
    const home = makeHome({ [CLAUDE_SETTINGS]: { hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } } });
    await home.setup("claude");
    expect(hookCommands(home)).toEqual(CLAUDE_HOOKS.map(() => expect.stringContaining(LAUNCHER)));
  });
});

describe("setup refuses", () => {
  it.each([
    [["cursor"], /no agent named "cursor".*claude, codex, gemini, opencode/],
    [["--remove"], /Name the agent: pi, claude, codex/],
    [["--no-hook"], /Name the agent: pi, claude, codex/],
    [["codex", "--all"], /either --all or the names/],
  ])("%j", async (args, message) => {
    expect(await makeHome().setup(...args)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });

  it("to name a copy in npx's cache, which can still remove", async () => {
    const home = makeHome();
    const cli = copyInstall(home.scratch, "_npx/0a1b/pi-ask-sidecar");
    expect(await home.run(cli, "setup", "codex")).toMatchObject({ code: 1, stderr: expect.stringMatching(/cache/) });
    expect(home.all()).toEqual({});
    await home.setup("codex");
    await home.run(cli, "setup", "codex", "--remove");
    expect(home.read(FILES.codex)).not.toContain("ask-user");
  });
});

it.each(NAMES)("%s's own command is never run", async (name) => {
  const home = makeHome();
  chmodSync(home.scratch.write(`bin/${name}`, '#!/bin/sh\n: >"$HOME/started"\n'), 0o755);
  expect(await home.setup(name)).toMatchObject({ code: 0, stdout: expect.not.stringContaining("on your PATH") });
  await home.setup(name, "--remove");
  expect(home.read("started")).toBeUndefined();
});

it("refuses a flag that is for another agent, and changes nothing", async () => {
  const home = makeHome();
  const { code, stderr } = await home.setup("codex", "--no-hook");
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("--no-hook does not apply to Codex") });
  expect(home.all()).toEqual({});
});
