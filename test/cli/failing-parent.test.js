import { chmodSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { listenAs, replying } from "../support/fake-parent.js";
import { serveHere } from "../support/sidecar.js";
import { DEPLOY, runCommand } from "./command.js";

const input = JSON.stringify(DEPLOY);

test.each([
  ["replies with an error", replying({ error: { code: -32603, message: "out of\x1b[2J order" } }), /out of order/],
  ["replies with nonsense", replying({ result: {} }), /reply to initialize is not valid/],
  ["hangs up", (socket) => socket.end(), /closed the connection/],
  ["says nothing", () => {}, /no reply in 5 s/],
])("a parent that %s is named by `ask` and `doctor`", async (_, onHello, cause) => {
  const { scratch } = await listenAs("parent", onHello);
  const [asked, doctor] = await Promise.all([runCommand(scratch, ["ask"], { input }), runCommand(scratch, ["doctor"])]);
  expect(asked).toMatchObject({ code: 3, stderr: expect.stringMatching(cause) });
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringMatching(cause) });
});

test("a parent whose folder is open to others is named by `ask`", async () => {
  const { scratch, socket } = await serveHere();
  chmodSync(dirname(socket), 0o755);
  const asked = await runCommand(scratch, ["ask"], { input, env: { ASK_SIDECAR_SOCKET: socket } });
  expect(asked).toMatchObject({ code: 3, stderr: expect.stringContaining("its mode must be 0700") });
});
