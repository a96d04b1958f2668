import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { privacyFault, socketPath } from "../../protocol/wire/socket-paths.ts";
import { makeScratch } from "../support/scratch.js";
import { connectToSocket, startSidecar } from "../support/sidecar.js";
import { database, picked } from "./family.js";

const FOLDER = `ask-sidecar-${process.getuid()}`;
const numbered = (number) => ({ questions: [{ tab: "n", question: `Question ${number}?` }] });

test("100 askers at once are shown in order, counted, and each get their own answer", async () => {
  const host = await startSidecar();
  const askers = await Promise.all(Array.from({ length: 100 }, () => connectToSocket(host.socket)));
  const asked = [];
  for (const [number, asker] of askers.entries()) {
    // Every asker uses the same key, as models use the same call ids.
    asked.push(asker.ask(numbered(number), { key: "call_1", origin: `agent ${number}` }));
    await host.waitForView(({ waiting = 0 }) => waiting === number);
  }
  for (const number of askers.keys()) {
    const view = await host.waitForView(({ asker }) => asker === `agent ${number}`);
    expect(view.waiting ?? 0).toBe(99 - number);
    expect(JSON.stringify(view)).toContain(`Question ${number}?`);
    await host.save(`Answer ${number}`);
  }
  const results = await Promise.all(asked);
  expect(results.map(({ result }) => result.answers[0].custom)).toEqual(askers.map((_, n) => `Answer ${n}`));
  expect(host.notifications("ask/ended")).toHaveLength(100);
});

test("100 askers that connect in the same instant each get their own answer", async () => {
  const host = await startSidecar();
  const asked = Array.from({ length: 100 }, (_, number) =>
    new SocketAsker(host.socket, `agent ${number}`).ask({ arguments: numbered(number) }),
  );
  for (let left = 99; left >= 0; left--) {
    const { asker } = await host.waitForView(({ waiting = 0 }) => waiting === left);
    await host.save(`For ${asker}`);
  }
  const answers = (await Promise.all(asked)).map(({ text }) => JSON.parse(text).answers[0].custom);
  expect(answers).toEqual(asked.map((_, number) => `For agent ${number}`));
});

describe("a connection on the socket", () => {
  test("can't answer, watch, configure or shut down", async () => {
    const host = await startSidecar();
    const child = await connectToSocket(host.socket, { presents: "view" });
    const asked = child.ask(database());
    await host.waitForView();
    for (const [method, params] of [
      ["intent", { id: host.id, intent: { kind: "confirm" } }],
      ["view/sync", { id: host.id }],
      ["configure", { auto: true }],
      ["shutdown", {}],
    ]) {
      await expect(child.request(method, params)).rejects.toMatchObject({ code: -32601 });
    }
    expect(child.view).toBeUndefined();
    await host.send({ kind: "move", by: -1, wrap: false }, "confirm");
    expect((await asked).result).toEqual(picked("SQLite"));
  });

  test("is given no result of the host or of another asker, even with their key", async () => {
    const host = await startSidecar();
    const [owner, other] = await Promise.all([connectToSocket(host.socket), connectToSocket(host.socket)]);
    for (const [asker, origin] of [[host], [owner, "owner"]]) {
      const asked = asker.ask(database(), { key: "shared", origin });
      await host.send("confirm");
      await asked;
    }
    for (const origin of [undefined, "other"]) {
      await expect(other.ask(undefined, { key: "shared", origin })).rejects.toMatchObject({ code: -32602 });
      const asked = other.ask(database(), { key: "shared", origin });
      await host.send({ kind: "move", by: -1, wrap: false }, "confirm");
      expect((await asked).result).toEqual(picked("SQLite"));
    }
    expect(other.notifications("ask/ended")).toEqual([]);
  });

  test("is told when auto mode changes", async () => {
    const host = await startSidecar();
    const child = await connectToSocket(host.socket);
    await host.request("configure", { auto: true });
    expect(await child.nextNotification("configured")).toMatchObject({ auto: true });
  });
});

describe("the socket's folder", () => {
  test("is made with mode 0700", async () => {
    const { socket, scratch } = await startSidecar();
    expect(dirname(socket)).toBe(join(scratch.tmp, FOLDER));
    expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);
  });

  test("moves to /tmp when the temp folder is too deep for a socket", async () => {
    const scratch = makeScratch();
    const TMPDIR = dirname(scratch.write(`${"déep folder/".repeat(12)}keep`, ""));
    const host = await startSidecar({ scratch, env: { TMPDIR } });
    expect(dirname(host.socket)).toBe(dirname(socketPath("any", [])));
    const asked = new SocketAsker(host.socket, "child").ask({ arguments: database() });
    await host.send("confirm");
    expect(JSON.parse((await asked).text)).toEqual(picked("Postgres"));
    await host.request("shutdown").catch(() => {});
    await host.exited;
    expect(existsSync(host.socket)).toBe(false);
  });

  test.each([
    ["is a link", (folder, elsewhere) => symlinkSync(elsewhere, folder), /is a link/],
    ["is open to others", (folder) => chmodSync(mkdirSync(folder, { recursive: true }), 0o755), /must be 0700/],
  ])("is refused when it %s, and the host can still ask", async (_, prepare, cause) => {
    const scratch = makeScratch();
    const [folder, elsewhere] = [join(scratch.tmp, FOLDER), join(scratch.root, "elsewhere")];
    mkdirSync(elsewhere, { mode: 0o700 });
    prepare(folder, elsewhere);
    const host = await startSidecar({ scratch });
    expect(host.socket).toBeUndefined();
    expect((await host.nextNotification("warning")).message).toMatch(cause);
    expect(readdirSync(folder)).toEqual([]);
    const asked = host.ask(database());
    await host.send("confirm");
    expect((await asked).result).toEqual(picked("Postgres"));
  });

  test("is refused by an asker too, when it is open to others or belongs to another user", async () => {
    const { socket } = await startSidecar();
    const asker = new SocketAsker(socket, "child");
    expect(await asker.probe()).toEqual({ auto: false });
    chmodSync(dirname(socket), 0o750);
    expect(await asker.probe()).toBeUndefined();
    chmodSync(dirname(socket), 0o700);

    // Only root can give a folder away, so the asker changes instead.
    const stranger = process.getuid() + 1;
    const getuid = vi.spyOn(process, "getuid").mockReturnValue(stranger);
    onTestFinished(() => getuid.mockRestore());
    expect(privacyFault(socket)).toMatch(/belongs to another user/);
    expect(await asker.probe()).toBeUndefined();
  });
});
