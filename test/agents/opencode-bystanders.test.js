import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { copyInstall, homeOf, LAUNCHER } from "../cli/agents/agent-home.js";
import { until } from "../support/until.js";
import { freePort } from "../web/support/network.js";
import { bash, PERMISSION_DIALOG, setUpOpencode } from "./support/opencode.js";
import { waitForKinds } from "./support/waits.js";

it("lists no turn of a headless run or a subagent, and withdraws what an abort drops", async () => {
  const { scratch, model, open, openWait, startHeadless } = await setUpOpencode({ config: { model: "mock/gpt-5" } });
  const port = await freePort();
  const server = `http://127.0.0.1:${port}`;
  const opencode = await open(["--hostname", "127.0.0.1", "--port", `${port}`]);

  // This run is a client of the terminal's own server, so the plugin gets its events.
  model.say("Headless, is that all?");
  expect((await startHeadless(["--attach", server]).exited).code).toBe(0);
  await model.nextRequest();
  model.call("^task$", { description: "Count files", prompt: "Count them.", subagent_type: "general" });
  model.say("Subagent, is that all?");
  model.say("Shall I go on?");
  await opencode.go();
  await openWait("reply", "Shall I go on?");

  // Only models of this name get the tool.
  scratch.write("project/old.txt", "one\n");
  scratch.write("project/gone.txt", "two\n");
  const patch = ["Begin Patch", "Update File: old.txt", "Move to: new.txt\n@@\n-one\n+three", "Delete File: gone.txt"];
  model.call("apply_patch", { patchText: [...patch, "End Patch"].map((line) => `*** ${line}`).join("\n") });
  await opencode.go();
  const { shown } = await openWait("approval");
  expect(shown).toMatch(/move \S+old.txt to \S+new.txt.*delete \S+gone.txt.*\+three.*-two/);
  const [busy] = Object.keys(await (await fetch(`${server}/session/status`)).json());
  await fetch(`${server}/session/${busy}/abort`, { method: "POST" });
  await waitForKinds(scratch, []);
});

it("starts no hook for what auto mode grants, and works on when hooks hang or the package is gone", async () => {
  const { scratch, model, open, hasFile, hooks } = await setUpOpencode();
  const home = homeOf(scratch);
  const copy = copyInstall(scratch, "copy");
  await home.run(copy, "setup", "opencode");
  rmSync(dirname(dirname(copy)), { recursive: true });
  const opencode = await open(["--auto"]);
  async function run(name) {
    model.call("bash", bash(`echo > ${name}`));
    model.say(`Is ${name} there?`);
    await opencode.go();
    await opencode.waitFor(`Is ${name} there?`);
    expect(hasFile(name)).toBe(true);
  }
  await run("uninstalled");
  await until(() => hooks().length === 0, "the hooks to end");

  home.write(LAUNCHER, `#!/bin/sh\nread line; echo "$line" >> ~/starts\n`);
  await run("granted");
  const starts = await until(() => home.read("starts"), "a hook");
  expect(starts).not.toContain("permission");

  // This hook never reads, and the request is more than a pipe holds.
  home.write(LAUNCHER, "#!/bin/sh\nexec sleep 600\n");
  opencode.press("ctrl+p");
  await opencode.waitFor("Commands");
  await opencode.send("auto-approve");
  await opencode.waitForGone("Commands");
  model.call("^write$", { filePath: join(scratch.cwd, "big"), content: `${"x".repeat(5000)}\n`.repeat(100) });
  await opencode.go();
  await opencode.waitFor(PERMISSION_DIALOG);
  opencode.press("enter");
  await until(() => hasFile("big"), "the file");

  rmSync(home.path(LAUNCHER));
  model.say("Is the launcher there?");
  await opencode.go();
  await opencode.waitFor("Is the launcher there?");
  await opencode.send("/exit");
  expect(await opencode.exited).toMatchObject({ code: 0 });
  expect(opencode.output).not.toMatch(/ENOENT|EPIPE|tui\.plugin/);
});
