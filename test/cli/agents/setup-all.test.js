import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { anyVersionOf } from "../../../protocol/install/places.ts";
import { runProgram } from "../../support/program.js";
import { ROOT } from "../../support/scratch.js";
import { openInSharedSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { runCommand, startCommand } from "../command.js";
import { copyInstall, FILES, LAUNCHER, makeHome } from "./agent-home.js";

const lastLine = ({ stdout }) => stdout.trimEnd().split("\n").at(-1);
const piSettings = ({ scratch }) => JSON.parse(readFileSync(join(scratch.agentDir, "settings.json"), "utf8"));
const piLauncher = (home) => home.path(join(LAUNCHER, "../pi"));

function homeWith(...programs) {
  const home = makeHome();
  for (const program of programs) home.scratch.write(`bin/${program}`, "");
  return home;
}

describe("setup --all", () => {
  it("sets up each agent that is on PATH or has settings, and ends with the next step", async () => {
    const home = homeWith("pi", "codex");
    home.write(FILES.gemini, { theme: "dark" });
    const ran = await home.setup("--all");
    expect(ran).toMatchObject({ code: 0, stderr: "" });
    expect(ran.stdout).toContain("pi, Codex and Gemini CLI are set up.");
    expect(ran.stdout).toContain("Claude Code and opencode were not found.");
    expect(lastLine(ran)).toMatch(/^Next, run `ask-sidecar inbox`/);
    expect((await home.setup()).stdout.match(/^.*(?= {2}set up, in)/gm)).toHaveLength(3);
    expect([FILES.claude, FILES.opencode].map(home.read)).toEqual([undefined, undefined]);
    expect(lastLine(await home.setup("--all"))).toBe(lastLine(ran));
  });

  it("keeps the flags that each agent was set up with", async () => {
    const home = homeWith("gemini");
    await home.setup("claude", "codex", "--no-hook", "--no-prefer-inbox");
    expect((await home.setup("--all")).stdout).toContain("Claude Code and Codex are already set up.");
  });

  it("changes no settings if it can't write the launcher, and says why", async () => {
    const home = homeWith("codex");
    home.write(".local/share", "");
    expect(await home.setup("--all")).toMatchObject({ code: 1, stderr: expect.stringContaining("Make that folder") });
    expect(home.read(FILES.codex)).toBeUndefined();
  });

  it("says what to do, and writes nothing, where it finds no agent", async () => {
    const home = makeHome();
    expect(lastLine(await home.setup("--all"))).toMatch(/^Next, install an agent/);
    expect(home.all()).toEqual({});
  });

  it("goes on after an agent that can't be set up, and then fails", async () => {
    const home = homeWith("opencode");
    home.write(FILES.claude, "{");
    home.write(FILES.gemini, { mcpServers: { "ask-user": { command: "other" } } });
    expect(await home.setup("--all")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("opencode is set up."),
      stderr: expect.stringMatching(/Claude Code and Gemini CLI are not yet set up\.\n$/),
    });
  });

  it("with --remove leaves no setting, no launcher and no process", async () => {
    const home = homeWith("pi", ...Object.keys(FILES));
    const { scratch } = home;
    await home.setup("--all");
    await runCommand(scratch, ["service", "start", "--web", "--port", "0"]);
    const written = home.all();
    expect((await home.setup("--all", "--remove", "--dry-run")).stdout).toContain("stop the service");
    expect(home.all()).toEqual(written);
    expect((await runCommand(scratch, ["service", "status"])).code).toBe(0);

    expect(await home.setup("--all", "--remove")).toMatchObject({ code: 0, stderr: "" });
    expect(scratch.processes()).toEqual([]);
    expect(JSON.stringify([home.all(), piSettings(home)])).not.toMatch(/ask.(user|sidecar)/);
    expect((await runCommand(scratch, ["service", "status"])).code).toBe(3);
  });

  it("with --remove names a question that waits, and nothing runs once that is answered", async () => {
    const home = makeHome();
    const { scratch } = home;
    await runCommand(scratch, ["service", "start"]);
    const script = startCommand(scratch, ["confirm", "Deploy?"]);
    await until(async () => (await runCommand(scratch, ["list"])).stdout.includes("Deploy?"));
    expect((await home.setup("--all", "--remove")).stdout).toMatch(/answered or withdrawn:\n.*Deploy\?/);
    const screen = await openInSharedSidecar(scratch);
    await screen.send("decline");
    expect((await script.exited).code).toBe(4);
    screen.socket.destroy();
    await until(() => scratch.processes().length === 0);
  });
});

it("setup takes several names, and gives a flag to those that have it", async () => {
  const home = makeHome();
  expect(await home.setup("claude", "gemini", "--no-hook")).toMatchObject({ code: 0, stderr: "" });
  expect((await home.setup()).stdout).toMatch(/Claude Code +set up with --no-hook.*Gemini CLI +set up, in/s);
  const before = home.all();
  expect((await home.setup("codex", "cursor")).code).toBe(1);
  expect(home.all()).toEqual(before);
});

describe("setup pi", () => {
  const OTHERS = ["npm:pi-subagents", "./pi-ask-sidecar-themes", { source: "git:host/pi-ask-sidecar/other" }];

  it("adds the launcher after the user's packages, and takes only that out", async () => {
    const home = makeHome();
    const path = home.scratch.write("agent/settings.json", { packages: OTHERS });
    await home.setup("pi");
    expect(piSettings(home).packages).toEqual([...OTHERS, piLauncher(home)]);
    await home.setup("pi", "--remove");
    expect(readFileSync(path, "utf8")).toBe(JSON.stringify({ packages: OTHERS }));
    expect(home.all()).toEqual({});
  });

  it.each([
    "npm:pi-ask-sidecar@0.1.0",
    "git:github.com/owner/pi-ask-sidecar.git@main",
    { source: "https://github.com/owner/pi-ask-sidecar", skills: [] },
  ])("adds no second copy beside %j, and --remove takes that out", async (entry) => {
    const home = makeHome();
    home.scratch.write("agent/settings.json", { packages: [entry] });
    expect((await home.setup("pi")).stdout).toContain("pi is already set up.");
    expect((await home.setup()).stdout).toMatch(/^pi +set up, in/);
    await home.setup("pi", "--remove");
    expect(piSettings(home)).toEqual({});
  });

  it("puts the launcher in the place of a path to the package", async () => {
    const home = makeHome();
    copyInstall(home.scratch, "clone");
    home.scratch.write("agent/settings.json", { packages: ["../clone", ...OTHERS] });
    expect((await home.doctor()).code).toBe(0);
    await home.setup("pi");
    expect(piSettings(home).packages).toEqual([piLauncher(home), ...OTHERS]);
  });
});

describe("the launcher", () => {
  const isThere = (home) => existsSync(home.path(LAUNCHER));

  it("stays until no agent, and no second profile of one, names it", async () => {
    const home = makeHome();
    await home.setup("codex", "gemini");
    const inProfile = (...args) =>
      runCommand(home.scratch, ["setup", ...args], { env: { CODEX_HOME: home.path("work") } });
    await inProfile("codex");
    await home.setup("gemini", "--remove");
    expect(isThere(home)).toBe(true);
    expect((await home.setup("--all", "--remove")).stdout).toContain("stays, because ~/work/config.toml");
    expect(isThere(home)).toBe(true);
    await inProfile("codex", "--remove");
    expect(isThere(home)).toBe(false);
  });

  it("is written by `service start` too, and stays while the service is on", async () => {
    const home = makeHome();
    await runCommand(home.scratch, ["service", "start"]);
    await home.setup("codex", "--remove");
    expect((await runProgram(home.path(LAUNCHER), ["service", "status"], home.scratch)).code).toBe(0);
  });

  it("says so when setting one agent up moves all of them to another copy", async () => {
    const home = makeHome();
    const other = copyInstall(home.scratch, "other");
    await home.run(other, "setup", "codex");
    expect((await home.setup("gemini")).stdout).toMatch(/every agent starts .*, in place of .*other\./);
  });

  it("reads the stored sample, and finds the package under the next version of Node.js", async () => {
    const home = makeHome();
    await home.setup("codex");
    const sample = readFileSync(join(ROOT, "test/fixtures/launcher-v1/installed.json"), "utf8");
    home.write(join(LAUNCHER, "../installed.json"), sample.replaceAll("/home/user", home.path("")));
    const [older, newer] = ["v24.1.0", "v22.3.0"].map((version) =>
      copyInstall(home.scratch, `home/.nvm/versions/node/${version}/lib/node_modules/pi-ask-sidecar`),
    );
    utimesSync(join(older, "../.."), 1, 1);
    expect((await runProgram(home.path(LAUNCHER), ["doctor"], home.scratch)).stdout).toContain(join(newer, ".."));
  });

  it.each([
    ["/opt/homebrew/Cellar/node@22/22.1.0_1/bin/node", "/opt/homebrew/Cellar/node*/*/bin/node"],
    ["/home/u/.nvm/versions/node/v20.11.0/bin/node", "/home/u/.nvm/versions/node/v*/bin/node"],
    ["/opt/node-v22.1.0-linux-x64/bin/node", "/opt/node-v*-linux-x64/bin/node"],
    ["/home/1000/pnpm/5/pi-ask-sidecar@0.2.0/x", "/home/1000/pnpm/5/pi-ask-sidecar@*/x"],
    // Any user can make a folder there.
    ["/tmp/node-v22.1.0-linux-x64/bin/node", "/tmp/node-v22.1.0-linux-x64/bin/node"],
  ])("looks for the successor of %s at %s", (path, place) => expect(anyVersionOf(path)).toBe(place));
});
