// `ask --key` prints each answer once, and loses none.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { spoilDisk } from "../../support/bad-disk.js";
import { journalFiles } from "../../support/journal.js";
import { ROOT } from "../../support/scratch.js";
import { startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { DEPLOY, startCommand } from "../command.js";

const NO = { kind: "focus", row: 1 };
const answerOf = async ({ exited }) => JSON.parse((await exited).stdout).answers[0]?.answer;
const deploy = ({ scratch, socket }) =>
  startCommand(scratch, ["ask", "--key", "deploy"], {
    input: JSON.stringify(DEPLOY),
    env: { ASK_SIDECAR_SOCKET: socket },
  });

/** Answers No if the question is shown, and resolves with what is printed. */
async function runAgain(parent) {
  const command = deploy(parent);
  await until(() => parent.view || command.stdout());
  if (parent.view) await parent.send(NO, "confirm");
  return answerOf(command);
}

/** Answers Yes, with no way back for the acknowledgement. Resolves with the next parent. */
async function printUnacknowledged(parent) {
  const command = deploy(parent);
  await parent.waitForView();
  // A file in its place keeps the sidecar from listening again.
  rmSync(parent.socket);
  writeFileSync(parent.socket, "");
  await parent.send("confirm");
  expect(await answerOf(command)).toBe("Yes");
  return startSidecar({ scratch: parent.scratch });
}

test("a printed answer whose acknowledgement could not get through is not printed again, run after run", async () => {
  const parent = await printUnacknowledged(await printUnacknowledged(await startSidecar()));
  expect(await runAgain(parent)).toBe("No");
});

test("nor is one whose acknowledgement died with a sidecar that could not save it", async () => {
  const first = await startSidecar();
  const command = deploy(first);
  await first.send("confirm");
  expect(await answerOf(command)).toBe("Yes");
  const [file] = journalFiles(first.scratch);
  writeFileSync(file, readFileSync(file, "utf8").replace('"acknowledged":true', '"acknowledged":false'));
  expect(await runAgain(await startSidecar({ scratch: first.scratch }))).toBe("No");
});

test("an answer that was never printed is delivered, though it reads the same as the last one that was", async () => {
  const parent = await printUnacknowledged(await startSidecar());
  const killed = deploy(parent);
  await parent.waitForView();
  killed.kill("SIGSTOP");
  await parent.send("confirm");
  killed.kill("SIGKILL");
  await killed.exited;
  expect([await runAgain(parent), await runAgain(parent)]).toEqual(["Yes", "No"]);
});

test("an interrupted run after a printed one is resumed", async () => {
  const parent = await printUnacknowledged(await startSidecar());
  const interrupted = deploy(parent);
  await parent.send(NO);
  interrupted.kill("SIGTERM");
  await interrupted.exited;
  deploy(parent);
  expect((await parent.waitForView()).cursor).toBe(1);
});

test.each([
  ["is damaged", ({ scratch }) => writeFileSync(journalFiles(scratch, ".printed")[0], "{"), "it is damaged"],
  ["can't be read", ({ scratch }) => spoilDisk(scratch, { calls: ["readFile"], code: "EIO" }), "EIO"],
])("when the note of what was printed %s, the command says so and asks", async (_, spoil, cause) => {
  const parent = await printUnacknowledged(await startSidecar());
  spoil(parent);
  const command = deploy(parent);
  await parent.send(NO, "confirm");
  expect(await answerOf(command)).toBe("No");
  expect(command.stderr()).toMatch(new RegExp(`${cause}.*asked afresh`));
});

test("when the note can't be written, the answer is printed with a warning", async () => {
  const parent = await startSidecar();
  spoilDisk(parent.scratch, { calls: ["writeFile"], code: "ENOSPC" });
  const command = deploy(parent);
  await parent.send("confirm");
  expect(await answerOf(command)).toBe("Yes");
  expect(await command.exited).toMatchObject({ code: 0, stderr: expect.stringMatching(/ENOSPC.*print it again/) });
});

test("version 1 of the note names the key to go on with", async () => {
  const parent = await printUnacknowledged(await startSidecar());
  const sample = join(ROOT, "test/fixtures/printed-v1/sample.printed");
  // Its name follows from the folder that the command ran in.
  const [note] = journalFiles(parent.scratch, ".printed");
  cpSync(sample, note);
  await runAgain(parent);
  const { details } = await parent.nextNotification("ask/ended");
  expect(details.key).toBe(JSON.parse(readFileSync(sample, "utf8")).nextKey);
});
