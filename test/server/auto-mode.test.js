import { describe, expect, test } from "vitest";
import { connectToSocket, serveHere } from "../support/sidecar.js";
import { EXTRAS, LAYOUT, NAME } from "./calls.js";

describe("auto mode", () => {
  const ADVISED = { ...LAYOUT, recommended: 1, reason: "More room" };

  test("returns the recommendations at once, flagged, with no screen", async () => {
    const host = await serveHere({ presents: "nothing" });
    await host.request("configure", { auto: true });
    const { result, details } = await host.ask(ADVISED);
    expect(result.answers).toEqual([{ tab: "Layout", answer: "Top bar", auto: true, reason: "More room" }]);
    expect(details).toMatchObject({ ending: "auto", source: "auto" });
    await expect(host.ask({ questions: [ADVISED], requiresHuman: true })).rejects.toMatchObject({ code: -32001 });
  });

  test("guesses nothing, and says how to repair every question", async () => {
    const host = await serveHere();
    await host.request("configure", { auto: true });
    const { data } = await host
      .ask({ questions: [{ ...ADVISED, reason: null }, EXTRAS, NAME] })
      .catch((error) => error);
    expect(data.problems.map(({ path }) => path)).toEqual([
      "questions[0].reason",
      "questions[1].options",
      "questions[1].reason",
      "questions[2].options",
    ]);
    expect(data.problems[3].message).toMatch(/Add options.*requiresHuman/);
  });

  test("is announced to askers on the socket", async () => {
    const host = await serveHere();
    const asker = await connectToSocket(host.socket);
    await host.request("configure", { auto: true });
    expect(await asker.nextNotification("configured")).toEqual({ auto: true, timeouts: true });
  });
});
