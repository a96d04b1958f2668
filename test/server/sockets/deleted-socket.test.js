import { existsSync, lstatSync, readdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { DEPLOY, inTerminal, startCommand } from "../../cli/command.js";
import { database, picked } from "../../support/calls.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { remove } from "../../support/remove.js";
import { makeScratch } from "../../support/scratch.js";
import { connectToSocket, startSidecar } from "../../support/sidecar.js";
import { listensAgain } from "../../support/sockets.js";
import { waitForPanel } from "../../support/waits.js";

async function quit(host) {
  await host.request("shutdown");
  await host.exited;
}

async function displace() {
  const first = await startSidecar();
  const { socket, scratch } = first;
  first.kill("SIGSTOP");
  remove(socket);
  const second = await startSidecar({ scratch, socket });
  await second.request("configure", { auto: true });
  const { ino } = lstatSync(socket);
  first.kill("SIGCONT");
  return { first, second, socket, ino };
}

test("a sidecar listens again each time its socket or a folder above goes, and keeps its askers", async () => {
  const host = await startSidecar();
  const { socket, scratch } = host;
  const waiting = (await connectToSocket(socket)).ask(database());
  await host.waitForView();
  for (const path of [socket, dirname(socket), socket, scratch.tmp, dirname(socket)]) {
    remove(path);
    await listensAgain(socket);
  }
  const later = (await connectToSocket(socket)).ask(database());
  await host.send("confirm", "confirm");
  expect([(await waiting).result, (await later).result]).toEqual([picked("Postgres"), picked("Postgres")]);
  expect(host.notifications("warning")).toEqual([]);
  await quit(host);
  expect(existsSync(scratch.tmp)).toBe(false);
});

test("a socket that is deleted in the instant that it is made is made again", async () => {
  const scratch = makeScratch();
  const socket = join(scratch.tmp, "private/ask.sock");
  const preload = scratch.write(
    "delete-once.cjs",
    `const { Server } = require("node:net");
     const { listen } = Server.prototype;
     Server.prototype.listen = function (path) {
       Server.prototype.listen = listen;
       listen.call(this, path);
       require("node:fs").rmSync(path);
       return this;
     };`,
  );
  const host = await startSidecar({ scratch, socket, env: { NODE_OPTIONS: `--require ${preload}` } });
  await listensAgain(socket);
  (await connectToSocket(socket)).ask(DEPLOY);
  expect((await host.waitForView()).title).toBe("Deploy now?");
});

test("the inbox is found again after the state folder is deleted or moved", async () => {
  const scratch = makeScratch();
  const socket = join(scratch.stateDir, "inbox/inbox.sock");
  const inbox = inTerminal(scratch, ["inbox"]);
  await inbox.waitFor("The inbox is open.");
  for (const lose of [remove, (folder) => renameSync(folder, join(scratch.root, "trash")), remove]) {
    lose(scratch.stateDir);
    await listensAgain(socket);
  }
  const command = startCommand(scratch, ["ask"], { input: JSON.stringify(DEPLOY) });
  await waitForPanel(inbox, "Deploy now?");
  inbox.press("enter");
  expect((await command.exited).code).toBe(0);
  inbox.kill("SIGTERM");
  await waitUntilNothingIsLeft(scratch);
  expect(existsSync(socket)).toBe(false);
});

test("a sidecar that quits just as its folder goes leaves nothing", async () => {
  const host = await startSidecar();
  remove(dirname(host.socket));
  await quit(host);
  expect(readdirSync(host.scratch.tmp)).toEqual([]);
});

test("a socket that another sidecar took meanwhile stays that one's, until it quits", async () => {
  const { first, second, socket, ino } = await displace();
  expect((await first.nextNotification("warning")).message).toContain("another sidecar is listening");
  expect([lstatSync(socket).ino, await listensAgain(socket)]).toEqual([ino, { auto: true }]);
  await quit(second);
  expect(await listensAgain(socket)).toEqual({ auto: false });
  expect(first.notifications("warning")).toHaveLength(1);
});

test("a sidecar that quits does not delete the socket that took its place", async () => {
  const { first, socket, ino } = await displace();
  await quit(first);
  expect(readdirSync(dirname(socket))).toHaveLength(1);
  expect([lstatSync(socket).ino, await listensAgain(socket)]).toEqual([ino, { auto: true }]);
});

test("a file in the socket's place costs a warning, and the sidecar listens once it is gone", async () => {
  const host = await startSidecar();
  const file = host.scratch.write("a-file", "");
  renameSync(file, host.socket);
  expect((await host.nextNotification("warning")).message).toContain("is not a socket");
  remove(host.socket);
  expect(await listensAgain(host.socket)).toEqual({ auto: false });
});

test.each([
  ["on a path of its own", () => undefined],
  ["on the socket that `initialize` named", (scratch) => join(scratch.root, "named", "here.sock")],
])("a sidecar that is given its first presenter listens %s, and says where", async (_, name) => {
  const scratch = makeScratch();
  const named = name(scratch);
  const host = await startSidecar({ scratch, presents: "nothing", socket: named });
  expect(host.socket).toBeUndefined();
  const { socket } = await host.request("configure", { presenter: { presents: "view" } });
  expect(socket).toEqual(named ?? expect.stringMatching(/\.sock$/));
  const asked = (await connectToSocket(socket)).ask(database());
  await host.send("confirm");
  expect((await asked).result).toEqual(picked("Postgres"));
  for (const presents of ["nothing", "dialogs"]) await host.request("configure", { presenter: { presents } });
  expect(await host.request("configure", { presenter: { presents: "view" } })).toMatchObject({ socket });
  await quit(host);
  expect(existsSync(socket)).toBe(false);
});
