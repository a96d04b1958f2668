// How the page's list treats approvals, plans and replies.
import { expect, test } from "vitest";
import { approval, reportTo } from "../server/waits/agent-waits.js";
import { DEVICES, flawsOf, openPaired } from "./support/browser.js";

const from = (name, session) => ({ origin: { name, cwd: "/srv/shop" }, process: { session } });

test.each(DEVICES)(
  "on a $name, rows show their kind and run, and a reply waits last until dismissed",
  async (device) => {
    const { scratch, page } = await openPaired(device);
    const reply = await reportTo(scratch, { kind: "reply" }, { ...from("pi"), background: "Shall I push?" });
    await page.sees("Shall I push?");
    await page.reload();
    await page.sees("Shall I push?");
    expect(new URL(page.url()).hash).toBe("");
    const readOnly = await reportTo(
      scratch,
      approval("rm -rf build `pwd`", { readOnly: "needsFlag" }),
      from("Codex", "a"),
    );
    await page.sees("rm -rf build");
    await reportTo(scratch, { kind: "plan", plan: "# Split the orders table" }, from("Codex", "b"));
    await page.sees("Split the orders table");
    const rows = page.locator(".rows > li");
    expect(await rows.allTextContents()).toEqual([
      expect.stringMatching(/^approvalCodex.*`pwd`.*run \w+.*answer in agentDismiss$/),
      expect.stringMatching(/^planCodex.*run \w+$/),
      expect.stringMatching(/^replypi.*shopDismiss$/),
    ]);
    expect(await flawsOf(page, "kinds")).toEqual([]);
    await page.pick("Split the orders table");
    await page.locator(".opened > header", { hasText: /run \w+/ }).waitFor();
    expect(await flawsOf(page, "kinds-open")).toEqual([]);
    await page.goBack();
    for (const [text, { asked }] of Object.entries({ "rm -rf": readOnly, "Shall I push?": reply })) {
      await page.hit("button", "Dismiss", rows.filter({ hasText: text }));
      expect((await asked).details).toMatchObject({ ending: "declined", answeredOn: "browser" });
    }
  },
);
