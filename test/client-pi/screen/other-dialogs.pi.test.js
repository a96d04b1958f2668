// The panel among pi's own dialogs and those of other extensions.

import { describe, expect, test } from "vitest";
import { LINES, OLD } from "../../support/pi.js";
import { call, DROP, NAME } from "../calls.js";
import { startWithOtherExtension } from "../other-extension.js";
import { askLater, COLLAPSED } from "./arrival.js";

// Old pi replaces an open dialog, where new pi stacks them.
describe.each(LINES)("on $name pi", (line) => {
  test("Another extension opens a dialog over the panel: the question comes back, with its draft", async () => {
    const pi = await startWithOtherExtension(line, { cols: 80, rows: 24 });
    await pi.ask(call(NAME));
    pi.type("Fin");
    pi.otherExtension("dialog");
    await pi.waitFor("Which fruit?");
    pi.press("down", "enter");
    await pi.waitForPanel(/Fin\b.*Enter submit/s);
    expect(pi.heard("picked")).toEqual(["Pear"]);
    pi.type("der\r");
    expect((await pi.result()).answers).toEqual([{ tab: "Name", custom: "Finder" }]);
  });

  test("a question waits for pi's own selector, and comes back after an overlay", async () => {
    const pi = await startWithOtherExtension(line);
    const arrive = await askLater(pi, call(DROP));
    pi.send("/settings");
    await pi.waitFor("Auto-compact");
    arrive();
    expect(await pi.waitFor(COLLAPSED)).toContain("Auto-compact");
    pi.press("esc");
    await pi.waitForPanel();
    pi.otherExtension("overlay");
    await pi.waitFor("AN OVERLAY");
    pi.press("enter");
    await pi.waitForGone("AN OVERLAY");
    await pi.waitForPanel();
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "No" }]);
  });

  test("another extension's dialog survives the collapse key, and the end of a question under it", async () => {
    const pi = await startWithOtherExtension(line);
    const arrive = await askLater(pi, call(DROP));
    pi.otherExtension("dialog");
    await pi.waitFor("Which fruit?");
    arrive();
    await pi.waitFor(COLLAPSED);
    // Old pi would drop the dialog for the panel. New pi stacks them.
    if (line === OLD) pi.press("ctrl+\\");
    pi.press("enter");
    await pi.waitForPanel();
    expect(pi.heard("picked")).toEqual(["Apple"]);

    pi.otherExtension("dialog");
    await pi.waitFor("Which fruit?");
    pi.otherExtension("abort");
    expect(await pi.waitFor("Interrupted")).toContain("Which fruit?");
    pi.press("down", "enter");
    await pi.waitForGone("Which fruit?");
    pi.send("/ask-user status");
    await pi.waitFor("Ask mode: manual");
    expect(pi.heard("picked")).toEqual(["Apple", "Pear"]);
  });
});
