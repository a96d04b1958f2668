import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SocketAsker } from "../../../client/sidecar/socket-asker.ts";
import { privacyFault, socketPath } from "../../../protocol/wire/socket-paths.ts";
import { database, picked } from "../../support/calls.js";
import { makeScratch } from "../../support/scratch.js";
import { serveHere, startSidecar } from "../../support/sidecar.js";

const FOLDER = `ask-sidecar-${process.getuid()}`;

describe("the socket's folder", () => {
  test("is made with mode 0700", async () => {
    const { socket, scratch } = await serveHere();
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
    const host = await serveHere({ scratch });
    expect(host.socket).toBeUndefined();
    expect((await host.nextNotification("warning")).message).toMatch(cause);
    expect(readdirSync(folder)).toEqual([]);
    const asked = host.ask(database());
    await host.send("confirm");
    expect((await asked).result).toEqual(picked("Postgres"));
  });

  test("is refused by an asker too, when it is open to others or belongs to another user", async () => {
    const { socket } = await serveHere();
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
