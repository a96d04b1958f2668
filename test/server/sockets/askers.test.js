import { describe, expect, test } from "vitest";
import { SocketAsker } from "../../../client/sidecar/socket-asker.ts";
import { database, picked } from "../../support/calls.js";
import { connectToSocket, serveHere, startSidecar } from "../../support/sidecar.js";

const numbered = (number) => ({ questions: [{ tab: "n", question: `Question ${number}?` }] });

test("100 askers at once are shown in order, counted, and each get their own answer", async () => {
  const host = await serveHere();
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
  const host = await serveHere();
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
    const host = await serveHere();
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
    const host = await serveHere();
    const child = await connectToSocket(host.socket);
    await host.request("configure", { auto: true });
    expect(await child.nextNotification("configured")).toMatchObject({ auto: true });
  });
});
