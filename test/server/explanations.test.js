import { describe, expect, test } from "vitest";
import { serveHere } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { LAYOUT } from "./calls.js";

describe("an explanation", () => {
  async function explaining() {
    const requests = [];
    const explain = (params, signal) => new Promise((reply, fail) => requests.push({ ...params, signal, reply, fail }));
    const host = await serveHere({ explains: true, handlers: { explain } });
    host.ask(LAYOUT);
    await host.send("select", "explain");
    await host.save("Is it slow?");
    const shown = (status) => host.waitForView(({ rows }) => rows[0].explanation?.status === status);
    return { host, requests, shown, request: await until(() => requests[0], "the explain request") };
  }

  test("streams into its row, and the same question is not asked twice", async () => {
    const { host, requests, request, shown } = await explaining();
    expect(request.prompt).toMatch(/in focus: Sidebar.*Is it slow\?/s);
    host.connection.notify("explain/progress", { id: request.id, text: "No" });
    await host.waitForView(({ rows }) => rows[0].explanation.text === "No");
    request.reply({ text: "Not at all." });
    await shown("done");
    await host.send("explain");
    expect((await host.save("Is it slow?")).rows[0].explanation).toMatchObject({ status: "done", text: "Not at all." });
    expect(requests).toHaveLength(1);
  });

  test("is not run for a host that did not offer it", async () => {
    const host = await serveHere();
    host.ask(LAYOUT);
    expect(await host.send("explain")).not.toHaveProperty("editor");
  });

  test("can be stopped", async () => {
    const { host, request } = await explaining();
    expect((await host.send("stopExplaining")).rows[0]).not.toHaveProperty("explanation");
    await until(() => request.signal.aborted, "the request to be cancelled");
  });

  test("that fails costs neither the answer nor the typed question", async () => {
    const { host, request, shown } = await explaining();
    request.fail(new Error("429"));
    expect((await shown("failed")).rows[0]).toMatchObject({ selected: true, explanation: { text: "429" } });
    expect((await host.send("explain")).editor.text).toBe("Is it slow?");
  });
});
