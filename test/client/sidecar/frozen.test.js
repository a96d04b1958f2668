import { describe, expect, test } from "vitest";
import { pick, text } from "../../support/calls.js";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { edit, startSupervised } from "../../support/supervised.js";
import { until } from "../../support/until.js";

describe("a frozen sidecar", () => {
  test("is replaced, and what was typed meanwhile counts, for a child too", async () => {
    const host = await startSupervised();
    const asked = host.askAsChild("scout", text());
    const shown = await host.nextView();
    await host.signal("SIGSTOP");
    await edit(shown, "save", "typed into the ice");
    expect((await asked).answers).toEqual([{ tab: "name", custom: "typed into the ice" }]);
  });

  test("does not hold an aborted call, and its question leaves the screen", async () => {
    const host = await startSupervised();
    const abort = new AbortController();
    const asked = host.ask(pick(), {}, abort.signal);
    const shown = await host.nextView();
    await host.signal("SIGSTOP");
    abort.abort();
    expect(await asked).toMatchObject({ cancelled: true, interrupted: true, answers: [] });
    await until(() => shown.closed.aborted && host.attention.length > 1);
    expect(host.attention).toEqual([true, false]);
    await host.sidecar.stop();
    await waitUntilNothingIsLeft(host.scratch);
  });

  test("is killed when its host stops", async () => {
    const host = await startSupervised();
    await host.signal("SIGSTOP");
    await host.sidecar.stop();
    await waitUntilNothingIsLeft(host.scratch);
  });
});
