// Which of pi's questions `ask-sidecar history --missed` lists, and whether its advice works.
import { describe, expect, test } from "vitest";
import { runCommand } from "../../cli/command.js";
import { database, picked, text } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi, startPrintPi } from "../../support/pi.js";
import { waitUntilGone } from "../../support/processes.js";
import { makeScratch } from "../../support/scratch.js";
import { openInSharedSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { say, slowTool } from "../later/pending.js";
import { answerRest, crash, lateResultsIn, lateTurn, startHalfAnswered, WHOLE } from "./half-answered.js";
import { missedIn, waitForMissed } from "./missed.js";

/** The arguments of each `pi` command that a missed question names. */
const commandsIn = ({ missed }) => [...missed.howToGoOn.matchAll(/`pi (.*?)`/g)].map(([, args]) => args.split(" "));

/** Once the sidecar has gone too, a result that pi did not take would be listed. */
async function killWithSidecar(pi) {
  const sidecar = await pi.sidecarPid();
  pi.kill("SIGKILL");
  await waitUntilGone(pi.pid, sidecar);
}

describe.each(LINES)("on $name pi", (line) => {
  test("a question that pi died on is missed, and `pi --session` brings it back from behind a newer session", async () => {
    const dying = await startHalfAnswered(line);
    await crash(dying);
    const { scratch, model } = dying;
    const [missed] = await waitForMissed(scratch, 1);
    expect(missed.asker.cwd).toBe(scratch.cwd);
    expect(JSON.stringify(missed.unsent)).toContain("half a na");
    const [latest, byId] = commandsIn(missed);
    expect(latest).toEqual(["-c"]);

    await say(await startPi(line, { scratch, model }), "Something else.");
    const pi = await startPi(line, { scratch, model, args: byId });
    await pi.waitForPanel("half a na");
    await waitForMissed(scratch, 0);
    answerRest(pi);
    expect(lateResultsIn(await lateTurn(pi))).toEqual([WHOLE]);
    await killWithSidecar(pi);
    expect(await missedIn(scratch)).toEqual([]);
  });

  test("neither a turn that the user aborted is missed, nor an answer when pi dies later in that turn", async () => {
    const pi = await startPi(line);
    await pi.ask(database());
    pi.press("ctrl+\\");
    await pi.waitForGone("▸");
    pi.press("esc");
    await until(() => pi.session().some(({ customType }) => customType === "ask-user-aborted"));
    await waitForMissed(pi.scratch, 0);

    const tool = slowTool(pi);
    pi.model.script({ calls: [...askUser(database()).calls, ...tool.step.calls] });
    pi.send("Ask me again.");
    await pi.waitForPanel();
    pi.press("enter");
    await tool.started();
    await killWithSidecar(pi);
    expect(await missedIn(pi.scratch)).toEqual([]);
  });

  test("with the service on, `pi -p` is offered the tool and waits, and its answer is not missed", async () => {
    const scratch = makeScratch();
    expect(await runCommand(scratch, ["service", "start"])).toMatchObject({ code: 0 });
    const pi = await startPrintPi(line, "Ask me.", { scratch, script: [askUser(database())] });
    await until(async () => JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout).length === 1);
    expect(pi.model.requests.map(({ tools }) => tools)).toEqual([expect.arrayContaining(["ask_user"])]);

    const screen = await openInSharedSidecar(scratch);
    await screen.send("confirm");
    expect(await pi.model.nextResult()).toEqual(picked("Postgres"));
    expect(await pi.exited).toMatchObject({ code: 0, stdout: "Done.\n" });
    // Only once the shared sidecar has gone is a result that pi did not take sure to be listed.
    screen.socket.destroy();
    await runCommand(scratch, ["service", "stop"]);
    await waitUntilNothingIsLeft(scratch);
    expect(await missedIn(scratch)).toEqual([]);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("a session in another folder is named by its file, and a pi with no session names no pi command", async () => {
    const scratch = makeScratch();
    for (const args of [["--no-session"], ["--session-dir", `${scratch.root}/elsewhere`]]) {
      const pi = await startPi(line, { scratch, args });
      await pi.ask({ ...database(), title: args[0] });
      await waitUntilSaved(scratch, args[0]);
      await killWithSidecar(pi);
    }
    const [elsewhere, unsaved] = await waitForMissed(scratch, 2);
    expect(commandsIn(unsaved)).toEqual([]);
    const [[flag, quoted]] = commandsIn(elsewhere);
    await (await startPi(line, { scratch, args: [flag, quoted.slice(1, -1)] })).waitForPanel("Postgres");
  });

  test("`pi -c` has the draft of a `pi -p` that was killed, and takes its question off the list", async () => {
    const scratch = makeScratch();
    await runCommand(scratch, ["service", "start"]);
    const dying = await startPrintPi(line, "Ask me.", { scratch, script: [askUser(text())] });
    const screen = await openInSharedSidecar(scratch);
    await screen.draft("half a na");
    dying.kill();
    const [[args]] = (await waitForMissed(scratch, 1)).map(commandsIn);
    await (await startPi(line, { scratch, model: dying.model, args })).waitForPanel("half a na");
    await waitForMissed(scratch, 0);
  });
});
