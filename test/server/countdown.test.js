import { describe, expect, test } from "vitest";
import { serveHere } from "../support/sidecar.js";
import { EXTRAS, LAYOUT, NAME } from "./calls.js";

const DOWN = { kind: "move", by: 1, wrap: true };

describe("the countdown", () => {
  test("ticks, restarts on an intent, and pauses while collapsed or while an editor holds text", async () => {
    const host = await serveHere();
    host.ask({ questions: [LAYOUT], timeoutSeconds: 30 });
    await host.waitForView(({ countdown }) => countdown.seconds < 30);
    expect((await host.send("touch")).countdown).toEqual({ seconds: 30, paused: false });
    expect((await host.send({ kind: "collapse", collapsed: true })).countdown.paused).toBe(true);
    const { editor, countdown } = await host.send("note");
    expect(countdown.paused).toBe(false);
    expect((await host.send({ kind: "draft", editor: editor.id, text: "h" })).countdown.paused).toBe(true);
    expect((await host.send("leave")).countdown.paused).toBe(false);
  });

  test("of a host that reports visibility runs only between its reports, whatever else it sends", async () => {
    const host = await serveHere({ reportsVisibility: true });
    const asked = host.ask({ questions: [LAYOUT], timeoutSeconds: 0.5 });
    expect((await host.send("touch")).countdown.paused).toBe(true);
    expect((await host.send({ kind: "collapse", collapsed: false })).countdown.paused).toBe(false);
    expect((await host.send({ kind: "collapse", collapsed: true }, DOWN)).countdown.paused).toBe(true);
    await host.send({ kind: "collapse", collapsed: false });
    await asked;
    expect(host.notifications("view/close")).toMatchObject([{ ending: "timedOut" }]);
    expect(host.notifications("attention").at(-1)).toMatchObject({ active: false, ending: "timedOut" });
  });

  test("of an interrupted call is not that of the call that resumes its drafts", async () => {
    const host = await serveHere();
    const abort = new AbortController();
    const first = host.ask({ questions: [LAYOUT], timeoutSeconds: 30 }, { key: "k", signal: abort.signal });
    await host.send("message");
    await host.save("kept");
    abort.abort();
    await first;
    host.ask({ questions: [LAYOUT], requiresHuman: true }, { key: "k" });
    const view = await host.waitForView();
    expect(view.message).toBe("kept");
    expect(view).not.toHaveProperty("countdown");
  });

  test("of a waiting call starts only when that is shown", async () => {
    const host = await serveHere();
    host.ask({ questions: [LAYOUT], timeoutSeconds: 30 });
    const second = host.ask({ questions: [EXTRAS], timeoutSeconds: 0.2 });
    await host.waitForView(({ countdown, waiting }) => countdown.seconds < 30 && waiting === 1);
    await host.send("confirm");
    expect((await second).details).toMatchObject({ ending: "timedOut", source: "timeout" });
  });

  test("says what it will choose", async () => {
    const host = await serveHere();
    host.ask({ questions: [{ ...LAYOUT, recommended: 1 }, EXTRAS, NAME], timeoutSeconds: 30 });
    expect((await host.waitForView()).timeoutOutcome).toBe("A time-out picks 2. Top bar (Review has the rest)");
    expect((await host.send("select")).timeoutOutcome).toBe("A time-out sends your answer (Review has the rest)");
    const review = await host.send({ kind: "goTo", page: 3 });
    expect(review.timeoutOutcome).toBe("A time-out picks 1. Dark for Extras; skips Name");
  });

  test("is ignored when time-outs are off", async () => {
    const host = await serveHere();
    await host.request("configure", { timeouts: false });
    host.ask({ questions: [LAYOUT], timeoutSeconds: 0.001 });
    expect(await host.send("select")).not.toHaveProperty("countdown");
  });
});
