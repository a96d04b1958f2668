import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { PAUSE } from "../support/hands.js";
import { askUser } from "../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../support/pi.js";
import { READING_MS } from "../support/waits.js";
import { call, DATABASE, DROP, LAYOUT } from "./calls.js";
import { startWithOtherExtension } from "./other-extension.js";

// Old pi never settles a dialog that another one replaces.
describe.each(LINES)("on $name pi", (line) => {
  test("/ask-user history lists this branch's calls, shows one in full, and writes nothing", async () => {
    const pi = await startWithOtherExtension(line, { cols: 80, rows: 24 });
    pi.send("Hello.");
    await pi.waitFor("Done.");
    await pi.waitForIdle();
    pi.send("/ask-user auto on");
    await pi.waitFor("Ask: auto");
    const calls = Array.from({ length: 19 }, (_, index) => call({ ...DATABASE, tab: `T${index + 1}` }));
    pi.model.script(askUser(...calls));
    pi.send("Go.");
    for (const _ of calls) await pi.result();
    pi.send("/ask-user auto off");
    await pi.waitForGone("Ask: auto");
    pi.model.script(askUser({ ...call(DROP), timeoutSeconds: 0.1 }, call(LAYOUT, DROP), call(DROP)));
    pi.send("Again.");
    await pi.waitFor("1. Sidebar");
    await sleep(READING_MS);
    pi.type(`n${PAUSE}narrow\r\r`);
    pi.press("esc", "esc");
    await pi.waitFor("Declined");
    await pi.waitForPanel();
    pi.type(`j${PAUSE}a${PAUSE}never\r\r`);
    await pi.result();

    const [entries, requests] = [pi.session().length, pi.model.requests.length];
    pi.send("/ask-user history");
    const list = await pi.waitFor("newest first");
    expect(list).toMatch(/→ 1\. \d{4}-\d\d-\d\d \d\d:\d\d \[user\] ✓ Drop: 2\. No {2}✎ never\n/);
    expect(list).toMatch(/2\. .* \[declined\] \[partial\] ✓ Layout: 1\. Sidebar/);
    expect(list).toMatch(/3\. .* \[timeout\] • Drop: 1\. Yes.*\n +4\. .* \[auto\] • T19:/);
    pi.press("up");
    expect(await pi.waitFor(/→ 22\. .* T1:/)).toContain("newest first");
    pi.press("down", "down", "enter");
    expect(await pi.waitFor("They are used on every visit.")).toContain("✎ narrow");
    expect([pi.session().length, pi.model.requests.length]).toEqual([entries, requests]);

    // Old pi drops the list for another extension's dialog, and must still take input afterwards.
    pi.send("/ask-user history");
    await pi.waitFor("newest first");
    pi.otherExtension("dialog");
    await pi.waitFor("Which fruit?");
    pi.press("enter", "esc");
    await pi.waitForGone(/Which fruit|newest first/);
    pi.send("/to-start");
    await pi.waitFor("Navigated");
    pi.send("/ask-user history");
    await pi.waitFor("Nothing has been asked on this branch yet.");
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("/ask-demo tours every kind and ending with no model, even in auto mode, and Tab completes arguments", async () => {
    const pi = await startPi(line, { cols: 200, rows: 40 });
    pi.send("/ask-user bogus");
    await pi.waitFor(
      '/ask-user has no "bogus". It takes auto on, auto off, status, history, open, reopen, web, phone.',
    );
    pi.send("/ask-user phone");
    await pi.waitFor(/run `ask-sidecar phone` in another terminal.*dist\/cli\.js" phone/s);
    pi.type("/ask-user au");
    await pi.waitFor(/auto on +Take.*\n +auto off +Answer/);
    pi.press("tab");
    await pi.waitFor("/ask-user auto on\n");
    pi.press("enter");
    await pi.waitFor("Ask: auto");

    pi.send("/ask-demo");
    await pi.waitForPanel();
    pi.type("\r \r\rFinder\r\r");
    await pi.waitFor(/Demo 1\/5.*"custom":"Finder".*0:0\d.*Run the tests/s);
    await pi.waitForPanel(/Demo 2\/5.*"timedOut":true.*Rewrite the search.*▸/s);
    pi.press("up", "enter");
    await pi.waitForPanel(/Demo 3\/5.*"chatRedirect":true.*Delete the old branches/s);
    pi.press("esc");
    await pi.waitFor(/Demo 4\/5.*"cancelled":true.*Demo 5\/5.*"pending":true.*Press F2.*1 for later: Which licence/s);
    pi.press("f2");
    await pi.waitForPanel("1. MIT");
    pi.press("enter");
    await pi.waitFor(/Demo 5\/5.*"answer":"MIT"/s);
    expect(pi.model.requests).toEqual([]);
  });
});
