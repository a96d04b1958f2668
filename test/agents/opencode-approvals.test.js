// opencode's permission prompts, through the plugin that `setup` installs.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openInbox } from "../cli/inbox/open-inbox.js";
import { signal } from "../support/processes.js";
import { sharedSidecarIn } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { waitForPanel } from "../support/waits.js";
import { OUR_TOOL } from "./support/model.js";
import { bash, PERMISSION_DIALOG, setUpOpencode } from "./support/opencode.js";
import { waitForKinds } from "./support/waits.js";

const ALLOW = [{ kind: "focus", row: 0 }, "confirm"];

const filesWith = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path, "utf8").includes(text));

it("shows each kind of permission whole, and takes the inbox's answer", async () => {
  const permission = { bash: "ask", edit: "ask", webfetch: "ask", "ask-user_*": "ask" };
  const { scratch, model, open, openWait, hasFile, missed } = await setUpOpencode({
    flags: ["--approvals"],
    config: { permission },
  });
  scratch.write("project/sub/old.txt", "one\ntwo\n");
  const outside = scratch.write("elsewhere/notes.txt", "far away");
  const [opencode, inbox] = await Promise.all([open(), openInbox(scratch)]);

  model.callAfter("I will mark the folder.", "bash", bash("echo hunter2 >> marked", { workdir: "sub" }));
  await opencode.go();
  const [row] = await waitForKinds(scratch, ["approval"]);
  expect(row).toMatchObject({ folder: scratch.cwd, pid: opencode.pid });
  expect(await waitForPanel(inbox, "echo hunter2 >> marked")).toMatch(/I will mark the folder.*In the folder.*sub/s);
  await opencode.waitFor(PERMISSION_DIALOG);
  inbox.press("y", "enter");
  await model.nextResultText();
  await opencode.settle();
  expect(readFileSync(join(scratch.cwd, "sub/marked"), "utf8")).toBe("hunter2\n");
  expect(filesWith(scratch.stateDir, "hunter2")).toEqual([]);

  model.call("^edit$", { filePath: join(scratch.cwd, "sub/old.txt"), oldString: "two", newString: "three" });
  await opencode.go();
  await waitForPanel(inbox, /-two\n.*\+three/s);
  inbox.type("Keep it");
  inbox.press("enter");
  expect(await model.nextResultText()).toMatch(/rejected.*feedback: Keep it$/);
  await opencode.settle();
  inbox.kill();

  // The turn goes on after each denial, so one message of the person's is enough.
  const subagent = { description: "Count files", prompt: "Count them.", subagent_type: "general" };
  model.call("webfetch", { url: `${model.origin}/page` });
  model.call("^read$", { filePath: outside });
  model.call(OUR_TOOL, { questions: [{ question: "Is all of the input shown?" }] });
  model.callAfter("A subagent will count.", "^task$", subagent);
  model.call("bash", bash("echo 3 > counted"));
  await opencode.go();
  for (const texts of [
    ["webfetch", `${model.origin}/page`],
    ["external_directory", "elsewhere/*", outside],
    ["ask-user_ask_user", "Is all of the input shown?"],
  ]) {
    const screen = await openWait("approval", texts[0]);
    for (const text of texts) expect(screen.shown).toContain(text);
    await screen.send("confirm");
    expect(await model.nextResultText()).toContain("No reason was given.");
  }
  const screen = await openWait("approval", "bash");
  expect(screen.row.asker).toBe("opencode “Done.”");
  expect(screen.shown).toMatch(/echo 3 > counted.*Count files/);
  expect(screen.shown).toContain("A subagent will count.");
  await opencode.waitFor(PERMISSION_DIALOG);
  await screen.send(...ALLOW);
  await until(() => hasFile("counted"), "the subagent's command");
  await opencode.settle();
  expect(await missed()).toEqual([]);
});

it("lets the first answer win, and leaves opencode as it was when our side fails", async () => {
  const { scratch, model, open, openWait, hooks, hasFile, missed } = await setUpOpencode({ flags: ["--approvals"] });
  const opencode = await open();
  async function ask(...commands) {
    model.call("bash", ...commands.map((command) => bash(command)));
    await opencode.go();
    await opencode.waitFor(PERMISSION_DIALOG);
    await waitForKinds(scratch, Array(commands.length).fill("approval"));
  }

  // Yes withdraws the approval while its command still runs.
  await ask("until [ -e done ]; do sleep 0.1; done");
  opencode.press("enter");
  await waitForKinds(scratch, []);
  scratch.write("project/done", "");
  await opencode.settle();

  // Esc rejects both of the session's requests.
  await ask("echo > first", "echo > second");
  opencode.press("esc");
  await opencode.settle();
  expect(await missed()).toEqual([]);

  // The hook learns of both answers at once.
  await ask("echo > raced");
  const screen = await openWait("approval");
  const [frozen] = hooks();
  signal(frozen, "SIGSTOP");
  await screen.send(...ALLOW);
  opencode.press("esc");
  await opencode.waitForGone(PERMISSION_DIALOG);
  signal(frozen, "SIGCONT");
  await opencode.settle();
  expect(hasFile("raced")).toBe(false);
  await until(async () => (await missed())[0]?.missed.cause === "notTaken", "the answer to be listed as not taken");

  await ask("echo > alone");
  for (const pid of [...hooks(), await sharedSidecarIn(scratch)]) signal(pid, "SIGKILL");
  opencode.press("enter");
  await until(() => hasFile("alone"), "the command");
  await opencode.settle();

  await ask("echo > orphan");
  opencode.kill();
  await waitForKinds(scratch, []);
  await until(() => hooks().length === 0, "the hook to end");
});
