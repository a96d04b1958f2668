// What a program reads after an ask is as the release gave it: the fields of a result, the output and the exit code.
import { constants } from "node:os";
import { expect, test } from "vitest";
import { DEPLOY, runCommand, startCommand } from "../cli/command.js";
import { inEditor } from "../support/arbitrary-intents.js";
import { RELEASED_RESULTS } from "../support/release.js";
import { makeScratch } from "../support/scratch.js";
import { serveHere } from "../support/sidecar.js";

const BUILDER = { name: "builder", cwd: "/srv/shop" };

async function sendAll(host, intents) {
  for (const intent of intents) await host.send(inEditor(intent, await host.waitForView()));
}

test.each(Object.entries(RELEASED_RESULTS.endings))("%s gives the released fields", async (_, released) => {
  const host = await serveHere({ screenName: "editor" });
  await host.request("configure", { auto: released.auto ?? false });
  const asked = host.ask(released.call, { key: "k", origin: BUILDER });
  await sendAll(host, released.intents);
  // The words of `guidance` are for a model, and may change.
  const guidance = released.result.guidance && { guidance: expect.any(String) };
  expect(await asked).toMatchObject({ result: { ...released.result, ...guidance }, details: released.details });
});

test("`list --json` and `history --json` print the released fields", async () => {
  const { call, list, history } = RELEASED_RESULTS.printed;
  const host = await serveHere({ screenName: "editor", reportsVisibility: true });
  const printed = async (command) => JSON.parse((await runCommand(host.scratch, [command, "--json"])).stdout);
  const askedAt = expect.any(Number);
  const asked = host.ask(call, { key: "k", shownAs: BUILDER });
  await host.waitForView();
  expect(await printed("list")).toMatchObject([{ ...list[0], id: expect.any(String), askedAt }]);
  await host.send("confirm");
  await asked;
  expect(await printed("history")).toMatchObject([{ ...history[0], askedAt }]);
});

/** Starts the command under a parent whose screen the test works. */
async function underParent(args, call = DEPLOY) {
  const parent = await serveHere();
  const options = { input: JSON.stringify(call), env: { ASK_SIDECAR_SOCKET: parent.socket } };
  return { parent, command: startCommand(parent.scratch, args, options) };
}

/** The intents that give each reply in this view. */
function intentsFor(reply, { rows }) {
  if (reply.declines) return [{ kind: "decline", confirmed: true }];
  if (reply.types) return [{ kind: "save", text: reply.types }];
  const focus = (label) => ({ kind: "focus", row: rows.find((row) => row.label === label).id });
  return [...reply.picks.flatMap((label) => [focus(label), { kind: "select" }]), { kind: "confirm" }];
}

test.each([
  [["confirm", "Deploy?"], { picks: ["Yes"] }, 0, "Yes\n"],
  [["confirm", "Deploy?"], { picks: ["No"] }, 4, "No\n"],
  [["confirm", "Deploy?"], { declines: true }, 4, ""],
  [["choose", "Where?", "staging", "production"], { picks: ["production"] }, 0, "production\n"],
  [["choose", "--multi", "Where?", "eu", "us", "asia"], { picks: ["asia", "eu"] }, 0, "eu\nasia\n"],
  [["input", "Name?"], { types: " orders " }, 0, "orders\n"],
  [["input", "--secret", "Token?"], { types: " s3 cret " }, 0, " s3 cret \n"],
  [["ask"], { picks: ["No"] }, 0, expect.stringContaining('"answer":"No"')],
  [["ask"], { declines: true }, 4, expect.stringContaining('"cancelled":true')],
])("%j after %j exits with %i", async (args, reply, code, stdout) => {
  const { parent, command } = await underParent(args);
  await sendAll(parent, intentsFor(reply, await parent.waitForView()));
  expect(await command.exited).toMatchObject({ code, stdout });
});

test.each([
  ["a mistyped flag", ["confirm", "--nmae", "x", "Deploy?"], 1],
  ["a missing file", ["ask", "missing.json"], 1],
  ["a refused option", ["choose", "Where?", "eu", ""], 2],
  ["nobody to ask", ["confirm", "Deploy?"], 3],
])("%s prints nothing, and has its exit code", async (_, args, code) => {
  expect(await runCommand(makeScratch(), args)).toMatchObject({ code, stdout: "" });
});

test("`ask` exits with 5 after a time-out", async () => {
  const { command } = await underParent(["ask"], { ...DEPLOY, timeoutSeconds: 1 });
  expect(await command.exited).toMatchObject({ code: 5, stdout: expect.stringContaining('"timedOut":true') });
});

test.each([
  ["SIGHUP", 129],
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("after %s a shell sees the status %i", async (name, status) => {
  const { parent, command } = await underParent(["confirm", "Deploy?"]);
  await parent.waitForView();
  command.kill(name);
  const { code, signal, stdout } = await command.exited;
  expect({ status: code ?? 128 + constants.signals[signal], stdout }).toEqual({ status, stdout: "" });
});
