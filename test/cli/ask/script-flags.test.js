// --default, --timeout, --value, --placeholder and --optional, on the command's own terminal and on other screens.
import { describe, expect, it } from "vitest";
import { attachScreen, serveHere, startSidecar } from "../../support/sidecar.js";
import { typeSlowly } from "../../support/typist.js";
import { waitForPanel } from "../../support/waits.js";
import { startCommand } from "../command.js";
import { focusedLine, openInbox } from "../inbox/open-inbox.js";
import { leftBy, startShell } from "./shells.js";

const captured = (command, options) => startShell(`got=$(${command}); echo "exit $? [$got]"`, options);

async function underParent(args, { launch = serveHere, ...presenter } = {}) {
  const parent = await launch(presenter);
  return { parent, command: startCommand(parent.scratch, args, { env: { ASK_SIDECAR_SOCKET: parent.socket } }) };
}

describe("--default", () => {
  it.each([
    ["confirm --default yes Go?", "Yes", "exit 0 [Yes]"],
    ["confirm --default=false Go?", "No", "exit 4 [No]"],
    ["choose --default main Go? dev '  main' next", "main", "exit 0 [  main]"],
  ])("%s starts on %s, and recommends nothing", async (args, focused, ending) => {
    const terminal = captured(`ask-sidecar ${args}`);
    expect(await waitForPanel(terminal, "Go?")).not.toMatch(/★|recommended|◉/i);
    expect(focusedLine(terminal)).toContain(focused);
    terminal.press("enter");
    expect(await leftBy(terminal)).toBe(`Go? → ${focused}\n${ending}`);
  });

  it("holds in an inbox that shows another terminal's question, and a decline prints nothing", async () => {
    const inbox = await openInbox();
    const terminal = captured("ask-sidecar choose --multi --default b Which? a b c", { scratch: inbox.scratch });
    await waitForPanel(inbox, /▸.*b$/m);
    await waitForPanel(terminal, /▸.*b$/m);
    terminal.press("esc");
    expect(await leftBy(terminal)).toBe("Which? → (declined)\nexit 4 []");
  });

  it("is the item that a dialog starts on, and is not checked on the page", async () => {
    const { parent } = await underParent(["confirm", "--default", "yes", "Go?"], { presents: "dialogs" });
    expect(await parent.nextDialog()).toMatchObject({ active: 1 });
    const page = await attachScreen(parent, { showsAllQuestions: true });
    const { questions, tabs } = await page.open();
    expect(questions[0].rows.filter(({ selected, recommended }) => selected || recommended)).toEqual([]);
    expect(tabs[0].answered).toBe(false);
  });
});

describe("--timeout", () => {
  it.each(["confirm --default yes Go?", "choose --default b Go? a b", "input --optional Go?"])(
    "%s counts down, exits with 5 and prints nothing",
    async (args) => {
      const terminal = captured(`ask-sidecar ${args} --timeout 2`);
      await terminal.waitFor("A time-out sends nothing");
      expect(await leftBy(terminal)).toBe("Go? → (timed out)\nexit 5 []");
    },
  );

  it("does not stop an answer in time, and 0 is no limit", async () => {
    const terminal = captured("ask-sidecar confirm --timeout 600 One?; ask-sidecar confirm --timeout 0 Two?");
    await waitForPanel(terminal, "One?");
    terminal.press("down", "enter");
    expect(await waitForPanel(terminal, "Two?")).not.toContain("time-out");
    terminal.press("enter");
    expect(await leftBy(terminal)).toMatch(/exit 4 \[Yes\nNo\]$/);
  });

  it("is not put off by typing, and shows the text that was not sent", async () => {
    const terminal = captured("ask-sidecar input --timeout 3 Name?");
    await waitForPanel(terminal, "Name?");
    await typeSlowly(terminal, "Finder");
    expect(await leftBy(terminal)).toMatch(/not sent:\nFinder\n.*exit 5 \[\]$/s);
  });

  it("prints no option that was only selected", async () => {
    const { parent, command } = await underParent(["choose", "--timeout", "2", "Which?", "a", "b"]);
    await parent.send("select");
    expect(await command.exited).toMatchObject({ code: 5, stdout: "", stderr: "" });
  });

  it("runs behind another question, on a host whose time-outs are off", async () => {
    const parent = await startSidecar({ reportsVisibility: true });
    await parent.request("configure", { timeouts: false });
    parent.ask({ question: "First?" });
    await parent.waitForView();
    const env = { ASK_SIDECAR_SOCKET: parent.socket };
    const command = startCommand(parent.scratch, ["confirm", "--timeout", "1", "Go?"], { env });
    expect(await command.exited).toMatchObject({ code: 5, stdout: "", stderr: "" });
    expect((await parent.nextNotification("ask/ended")).details.ending).toBe("timedOut");
  });

  it("holds when the sidecar freezes", async () => {
    const { parent, command } = await underParent(["confirm", "--timeout", "2", "Go?"], { launch: startSidecar });
    await parent.waitForView();
    parent.kill("SIGSTOP");
    expect(await command.exited).toMatchObject({ code: 5, stdout: "" });
  });

  it.runIf(process.platform === "linux")("holds in the background, where nobody looks", async () => {
    expect(await leftBy(captured("timeout 60 ask-sidecar confirm --timeout 1 Go?"))).toMatch(/exit 5 \[\]$/);
  });
});

describe("input", () => {
  it("--value can be edited", async () => {
    const terminal = captured("ask-sidecar input --value 1.4.0 Version?");
    await waitForPanel(terminal, "1.4.0");
    terminal.press("backspace", "2");
    await terminal.waitFor("1.4.2");
    terminal.press("enter");
    expect(await leftBy(terminal)).toBe("Version? → 1.4.2\nexit 0 [1.4.2]");
  });

  it("--placeholder is shown, and is never the answer", async () => {
    const terminal = captured("ask-sidecar input --placeholder 'such as 1.4.0' Version?");
    await waitForPanel(terminal, "such as 1.4.0");
    terminal.press("enter");
    await terminal.waitFor("This question is required");
  });

  it.each([
    ["--placeholder hint", []],
    ["--secret", []],
    ["--value ab", ["backspace", "backspace"]],
  ])("--optional %s takes an empty box, and prints an empty line", async (flags, keys) => {
    const terminal = startShell(`ask-sidecar input --optional ${flags} Remark? >got; echo "exit $?"`);
    await waitForPanel(terminal, "Remark?");
    terminal.press(...keys);
    await terminal.waitForGone(/│ a/);
    terminal.press("enter");
    expect(await leftBy(terminal)).toBe("Remark? → (no answer)\nexit 0");
    expect(terminal.read("got")).toBe("\n");
  });

  const FLAGS = ["input", "--optional", "--value", "1.4.0", "--placeholder", "a tag", "Version?"];

  it("a dialog gets all three", async () => {
    const { parent, command } = await underParent(FLAGS, { presents: "dialogs" });
    const dialog = await parent.nextDialog();
    expect(dialog).toMatchObject({ kind: "input", value: "1.4.0", placeholder: "a tag" });
    dialog.type("");
    expect(await command.exited).toMatchObject({ code: 0, stdout: "\n" });
  });

  it("the page gets all three", async () => {
    const { parent, command } = await underParent(FLAGS);
    const page = await attachScreen(parent, { showsAllQuestions: true });
    const [question] = (await page.open()).questions;
    expect(question).toMatchObject({ required: false, placeholder: "a tag" });
    expect(question.rows[0].text).toBe("1.4.0");
    await page.send("submit");
    expect(await command.exited).toMatchObject({ code: 0, stdout: "1.4.0\n" });
  });
});

it.each([
  [{ question: "Which?", options: ["a", "b"] }, [{ option: 2 }], "has 2 options"],
  [{ question: "Token?", secret: true }, [{ text: "x" }], "no secret"],
  [{ question: "Name?" }, [{}, {}], "start[1]: The call has no such question"],
])("the sidecar refuses a `start` that does not fit %j", async (call, start, cause) => {
  await expect((await serveHere()).ask(call, { start })).rejects.toThrow(cause);
});
