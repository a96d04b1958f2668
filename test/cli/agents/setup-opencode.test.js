// Our plugin's entry among opencode's settings for its terminal.
import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { LAUNCHER, makeHome } from "./agent-home.js";

const [TUI_JSON, TUI_JSONC] = [".config/opencode/tui.json", ".config/opencode/tui.jsonc"];
const PLUGIN = ".local/share/ask-sidecar/opencode-plugin.js";

const entryIn = (home, ...flags) => [
  home.path(PLUGIN),
  { command: [home.path(LAUNCHER), "hook", "opencode", ...flags] },
];

it("goes beside the user's plugins, follows --approvals, and leaves the file as it was", async () => {
  const theirs = '{\n  "plugin": ["mine", ["./other.js", { "a": 1 }]],\n  "theme": "dark"\n}\n';
  const home = makeHome({ [TUI_JSON]: theirs });
  const before = home.json(TUI_JSON).plugin;
  await home.setup("opencode", "--approvals");
  expect(home.json(TUI_JSON).plugin).toEqual([...before, entryIn(home, "--approvals")]);
  await home.setup("opencode");
  expect(home.json(TUI_JSON).plugin).toEqual([...before, entryIn(home)]);
  await home.setup("opencode", "--remove");
  expect([TUI_JSON, TUI_JSONC, PLUGIN].map(home.read)).toEqual([theirs, undefined, undefined]);
});

it("makes no tui.json, and stays in its file once opencode has made one", async () => {
  const home = makeHome();
  await home.setup("opencode");
  expect(home.json(TUI_JSONC).plugin).toEqual([entryIn(home)]);
  expect(home.read(TUI_JSON)).toBeUndefined();
  home.write(TUI_JSON, { theme: "dark" });
  expect((await home.setup("opencode")).stdout).toContain("already set up");
});

it("has doctor say when the launcher lacks the plugin", async () => {
  const home = makeHome();
  await home.setup("opencode");
  rmSync(home.path(PLUGIN));
  expect((await home.doctor()).stdout).toContain("its plugin is missing");
  await home.setup("--all");
  expect((await home.doctor()).stdout).not.toContain("its plugin is missing");
});
