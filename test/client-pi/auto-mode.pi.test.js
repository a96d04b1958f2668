import { describe, expect, test } from "vitest";
import { askUser } from "../support/model.js";
import { DEFAULT_LINES, LINES, startPi, startPrintPi } from "../support/pi.js";
import { call, DATABASE, DROP, NAME, PORT } from "./calls.js";
import { startWithOtherExtension } from "./other-extension.js";

const FOOTER = "Ask: auto";
const GUIDANCE = "Auto mode is on";
const AUTO_ANSWER = { tab: "Database", answer: "Postgres", auto: true, reason: "it has full-text search" };
let remarks = 0;

/** Takes one plain turn, and gives the request that the model got. */
async function chat(pi) {
  const remark = `Remark ${++remarks}.`;
  pi.model.script(`Reply ${remarks}.`);
  pi.send(remark);
  await pi.waitFor(`Reply ${remarks}.`);
  await pi.waitForIdle();
  return pi.model.nextRequest(({ prompt }) => prompt === remark);
}

/** The footer, the model's guidance and the sidecar must all agree. */
async function expectMode(pi, auto) {
  await (auto ? pi.waitFor(FOOTER) : pi.waitForGone(FOOTER));
  pi.model.script(askUser({ ...call(DATABASE), timeoutSeconds: 0.05 }));
  pi.send("Ask me.");
  expect((await pi.result()).answers).toMatchObject([auto ? { auto: true } : { timedOut: true }]);
  expect(pi.model.requests.at(-1).system.includes(GUIDANCE)).toBe(auto);
}

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("auto mode answers at once, asks for repairs, and leaves requiresHuman to the person", async () => {
    const pi = await startWithOtherExtension(line, { rows: 40 });
    pi.send("/ask-user");
    await pi.waitFor("Who answers");
    pi.press("down", "esc");
    await pi.waitForGone("Who answers");
    pi.send("/ask-user status");
    expect(await pi.waitFor("Ask mode: manual")).not.toContain(FOOTER);
    pi.send("/ask-user");
    await pi.waitFor("Who answers");
    pi.press("down", "enter");
    await pi.waitFor(FOOTER);

    pi.model.script(askUser(call(DROP, NAME)), askUser(call(DATABASE)));
    pi.send("Go.");
    expect(await pi.model.nextResultText()).toMatch(
      /questions\[0\]\.options.*recommended.*questions\[0\]\.reason.*questions\[1\]\.options.*Add options.*requiresHuman/s,
    );
    expect(await pi.result()).toEqual({ cancelled: false, answers: [AUTO_ANSWER], guidance: expect.any(String) });
    await pi.waitFor("• Database: 2. Postgres  [auto: it has full-text search]");
    expect(pi.model.requests).toHaveLength(3);
    expect([pi.bells, pi.heard("herdr:blocked")]).toEqual([0, []]);

    await pi.ask({ ...call(DATABASE), requiresHuman: true });
    pi.press("up", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Database", answer: "SQLite" }]);
    pi.send("/ask-user auto off");
    await expectMode(pi, false);
  });

  test("auto mode survives reload and resume, follows the branch, and is off in a fork and a new session", async () => {
    const first = await startWithOtherExtension(line);
    await chat(first);
    first.send("/ask-user auto on");
    await expectMode(first, true);
    first.send("/reload");
    await first.waitFor("Reloaded");
    await expectMode(first, true);

    first.send("/to-start");
    await first.waitFor("Navigated");
    await expectMode(first, false);
    first.send("/ask-user auto on");
    await expectMode(first, true);
    first.press("ctrl+d");

    const pi = await first.resume();
    await expectMode(pi, true);
    pi.send("/fork");
    await pi.waitFor("Fork from");
    pi.press("enter");
    await pi.waitFor("Forked");
    pi.press("ctrl+u");
    await expectMode(pi, false);
    pi.send("/ask-user auto on");
    await expectMode(pi, true);
    pi.send("/new");
    await pi.waitFor("New session");
    await expectMode(pi, false);
  }, 120_000);

  test("with no UI auto mode keeps the tool and answers, and requiresHuman has nobody to ask", async () => {
    const script = [askUser(call(DATABASE)), askUser({ ...call(DATABASE), requiresHuman: true })];
    const { model, exited, scratch } = await startPrintPi(line, "Go.", { script, args: ["/ask-user auto on"] });
    expect((await model.nextResult()).answers).toEqual([AUTO_ANSWER]);
    expect(await model.nextResultText()).toMatch(/never saw.*plain text/s);
    expect(model.requests[0].system).toContain(GUIDANCE);
    expect(await exited).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(scratch.processes()).toEqual([]);
  });

  test("/ask-user reopen passes over a call that auto mode refused", async () => {
    const pi = await startPi(line);
    await pi.ask(call(DATABASE));
    pi.press("enter");
    await pi.result();
    pi.send("/ask-user auto on");
    await pi.waitFor("Ask: auto");
    pi.model.script(askUser(call(PORT)));
    pi.send("Ask again.");
    expect(await pi.model.nextResultText()).toContain("refused");
    await pi.waitForIdle();
    pi.send("/ask-user reopen");
    expect(await pi.waitForPanel()).toContain("▸ ◉ 2. Postgres");
  });
});

// Old pi has no `ctx.mode`, and no sections in its prompt to take the guidance from.
describe.each(LINES)("on $name pi", (line) => {
  test("with no UI the tool and its guidance are withdrawn, a call fails at once, and a terminal brings them back", async () => {
    const headless = await startPrintPi(line, "Go.", { script: [askUser(call(DROP))] });
    const { scratch, model } = headless;
    expect(await headless.exited).toMatchObject({ code: 0, stdout: "Done.\n", stderr: "" });
    expect(JSON.stringify(model.requests[0].body)).not.toContain("ask_user");
    expect(await model.nextResultText()).toMatch(/never saw.*plain text/s);

    const pi = await startPi(line, { scratch, model, args: ["-c"] });
    const { tools, system } = await chat(pi);
    expect(tools).toContain("ask_user");
    expect(system).toContain("call ask_user");
  });
});
