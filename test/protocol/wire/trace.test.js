import { chmodSync, readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { LIMITS } from "../../../protocol/constants.ts";
import { DEPLOY, inTerminal, runCommand } from "../../cli/command.js";
import { pick, text } from "../../support/calls.js";
import { startSidecar } from "../../support/sidecar.js";
import { entry, MARKER, traced } from "../../support/trace.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";

test("no editor of the panel, and no error that quotes one, reaches the trace", async () => {
  const { scratch, read, lines } = traced();
  const explain = ({ id, prompt }) => {
    host.connection.notify("explain/progress", { id, text: prompt });
    throw new Error(prompt);
  };
  const host = await startSidecar({ scratch, explains: true, handlers: { explain } });
  const options = Array.from({ length: 30 }, (_, index) => `${MARKER} ${index}`);
  const asked = host.ask({ questions: [{ question: MARKER, options }, ...text().questions] }, { key: MARKER });
  const fields = [];
  async function type() {
    fields.push(host.view.editor.field);
    await host.send({ kind: "draft", editor: host.view.editor.id, text: MARKER });
    await host.save(MARKER);
  }
  for (const editor of ["note", "explain", "filter", "message"]) {
    await host.send(editor);
    await type();
  }
  await host.waitForView(({ rows }) => rows[0].explanation?.status === "failed");
  await expect(host.send({ kind: MARKER })).rejects.toThrow(/not valid/);
  await expect(host.request(MARKER)).rejects.toThrow(MARKER);
  host.connection.notify("intent", { id: MARKER, intent: { kind: MARKER } });
  await host.send("confirm");
  await type();
  await host.send("confirm");
  expect((await asked).result.message).toBe(MARKER);
  expect(fields).toEqual(["note", "explain", "filter", "message", "custom"]);
  expect(lines()).toContainEqual(entry({ event: "notification failed", method: "intent" }));
  expect(lines()).toContainEqual(entry({ event: "out", method: "intent", error: -32602 }));
  expect(read()).not.toContain(MARKER);
});

test("no dialog's text, and no host's error that quotes it, reaches the trace", async () => {
  const { scratch, read, lines } = traced();
  const host = await startSidecar({ scratch, presents: "dialogs", notePrompts: true });
  const picked = host.ask(pick());
  (await host.nextDialog()).pick(0);
  (await host.nextDialog()).type(MARKER);
  expect((await picked).text).toContain(MARKER);
  const typed = host.ask(text());
  (await host.nextDialog()).type(MARKER);
  expect((await typed).text).toContain(MARKER);
  const failed = host.ask(text());
  (await host.nextDialog()).fail(new TypeError(`EIO while reading ${MARKER}`));
  await expect(failed).rejects.toThrow(MARKER);
  expect(lines()).toContainEqual(entry({ event: "in", method: "dialog/input", error: -32603, clues: "EIO" }));
  expect(read()).not.toContain(MARKER);
});

test("a crash is traced by its kind, without the words on stderr", async () => {
  const { scratch, read, lines } = traced();
  const crash = `if (/sidecar.cjs/.test(process.argv[1])) setImmediate(() => { throw new RangeError("${MARKER}"); });`;
  const env = { NODE_OPTIONS: `--require ${scratch.write("crash.cjs", crash)}` };
  expect((await runCommand(scratch, ["doctor"], { env })).stdout).toContain(MARKER);
  expect(lines()).toEqual(
    expect.arrayContaining([
      entry({ who: "sidecar", event: "crash", clues: "RangeError" }),
      entry({ who: "ask-sidecar doctor", event: "sidecar end", cause: "it exited with code 1" }),
      entry({ who: "ask-sidecar doctor", event: "exit", code: 1 }),
    ]),
  );
  expect(read()).not.toContain(MARKER);
});

test("a relative path is one file, though the host changes its folder before it starts the sidecar", async () => {
  const { scratch, lines } = traced();
  const moves = `if (process.argv.includes("doctor")) {
    const children = require("child_process"), { spawn } = children;
    children.spawn = (...args) => { process.chdir(process.env.HOME); return spawn(...args); };
  }`;
  await runCommand(scratch, ["doctor"], { env: { NODE_OPTIONS: `--require ${scratch.write("moves.cjs", moves)}` } });
  expect(new Set(lines().map(({ who }) => who))).toEqual(new Set(["ask-sidecar doctor", "sidecar"]));
});

test("a full trace is set aside once, and a file that was open to others becomes private", async () => {
  const { scratch, file, lines } = traced();
  scratch.write(`${file}.old`, "the oldest");
  chmodSync(scratch.write(file, "\n".repeat(LIMITS.traceBytes - 1)), 0o644);
  await runCommand(scratch, ["doctor"]);
  expect(readdirSync(scratch.cwd)).toEqual(["trace.log", "trace.log.old"]);
  expect(statSync(`${file}.old`).size).toBeGreaterThan(LIMITS.traceBytes);
  expect(statSync(`${file}.old`).mode & 0o777).toBe(0o600);
  expect(lines().at(-1)).toMatchObject({ event: "exit", code: 0 });
});

test("a trace that can't be written costs `ask` one warning", async () => {
  const { scratch } = traced("missing/trace.log");
  const terminal = inTerminal(scratch, ["ask", scratch.write("call.json", DEPLOY)]);
  await waitForPanel(terminal, "Deploy now?");
  terminal.press("enter");
  await terminal.waitFor('"answer":"Yes"');
  await until(() => terminal.exit);
  expect(terminal.screen().match(/The trace can't be written/g)).toHaveLength(1);
});

test("a trace that can't be written costs one warning on stderr, or to another host", async () => {
  const { scratch } = traced(".");
  const { code, stderr } = await runCommand(scratch, ["doctor"]);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^ask-sidecar: The trace can't be written .*ASK_SIDECAR_LOG\.\n$/);
  const host = await startSidecar({ scratch });
  const asked = host.ask(pick());
  await host.send("confirm");
  expect((await asked).result.cancelled).toBe(false);
  expect(host.notifications("warning")).toEqual([{ message: expect.stringContaining("EISDIR") }]);
});

test("an empty ASK_SIDECAR_LOG keeps no trace", async () => {
  const { scratch } = traced("");
  expect(await runCommand(scratch, ["doctor"])).toMatchObject({ code: 0, stderr: "" });
  expect(readdirSync(scratch.cwd)).toEqual([]);
});
