// Messages that a host can't send.
import { describe, expect, test } from "vitest";
import { pick, text } from "../../support/calls.js";
import { sidecarOf } from "../../support/processes.js";
import { connectToSocket, startSidecar } from "../../support/sidecar.js";
import { edit, startSupervised } from "../../support/supervised.js";

/** Past the limit in bytes, though not in characters. */
const HUGE = "é".repeat(2_500_000);
const SIZE = /5000\d\d\d bytes, which is past the limit of 4194304/;

describe("past the frame limit", () => {
  test("a dialog's reply fails its ask with the size, and the sidecar lives", async () => {
    const replies = [HUGE, "short"];
    const handlers = { "dialog/input": () => ({ text: replies.shift() }) };
    const host = await startSupervised({ presents: "dialogs", handlers });
    const pid = await sidecarOf(process.pid);
    await expect(host.ask(text())).rejects.toMatchObject({ code: -32005, message: expect.stringMatching(SIZE) });
    expect((await host.ask(text())).answers).toMatchObject([{ custom: "short" }]);
    expect(await sidecarOf(process.pid)).toBe(pid);
  });

  test("an explanation shows the size in its place", async () => {
    function explain({ id }) {
      host.connection.notify("explain/progress", { id, text: HUGE });
      return { text: HUGE };
    }
    const host = await startSidecar({ explains: true, handlers: { explain } });
    const asked = host.ask(pick());
    await host.send("explain");
    await host.save("");
    const view = await Promise.race([asked, host.waitForView(({ rows }) => rows[0].explanation?.status === "failed")]);
    expect(view.rows[0].explanation.text).toMatch(SIZE);
  });

  test("a request fails alone, on stdio and on the socket", async () => {
    const host = await startSidecar();
    const child = await connectToSocket(host.socket);
    const asked = child.ask(text());
    await host.waitForView();
    await expect(host.save(HUGE)).rejects.toThrow(SIZE);
    await expect(child.ask({ question: HUGE })).rejects.toThrow(SIZE);
    await host.save("short");
    expect((await asked).result.answers).toMatchObject([{ custom: "short" }]);
  });

  test("a view's drafts warn once and a save warns again, and the question stays", async () => {
    const warnings = [];
    const host = await startSupervised({ handlers: { warning: ({ message }) => warnings.push(message) } });
    const asked = host.ask(text());
    const shown = await host.nextView();
    for (const kind of ["draft", "draft", "save"]) await edit(shown, kind, HUGE);
    expect(warnings).toEqual([expect.stringMatching(SIZE), expect.stringMatching(SIZE)]);
    await edit(shown, "save", "short");
    expect((await asked).answers).toMatchObject([{ custom: "short" }]);
  });
});

test("a reply that is no JSON fails its ask with the cause", async () => {
  const host = await startSidecar({ presents: "dialogs", handlers: { "dialog/select": () => ({ indices: [1n] }) } });
  await expect(host.ask(pick())).rejects.toThrow(/not a decline.*BigInt/);
});
