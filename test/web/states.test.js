// Every state of the page, at both sizes and in both colour schemes, under axe.
import { describe, expect, test } from "vitest";
import { png } from "../support/images.js";
import { makeScratch } from "../support/scratch.js";
import { startWeb } from "../support/web.js";
import { backOnline, DEVICES, flawsOf, openBrowser, startAgent } from "./support/browser.js";
import { LAST_MESSAGE, LONG_INTERVIEW, NAME, ROLL_BACK, TOKEN } from "./support/calls.js";
import { startLine } from "./support/network.js";

const EXPLANATION = "It is the **safest**, but takes three deploys. The trigger costs about 0.2 ms for each write.";

describe.each(DEVICES)("on a $name", (device) => {
  test("no state has a flaw", { timeout: 300_000 }, async () => {
    const scratch = makeScratch();
    const [web, page] = await Promise.all([startWeb(scratch), openBrowser(device)]);
    const line = await startLine(web);
    const flaws = [];
    async function look(state, text, options) {
      await page.sees(text);
      flaws.push(...(await flawsOf(page, state, options)));
    }
    const toList = () => page.evaluate('location.hash = "list"');

    await page.goto(line.link.split("#")[0]);
    await look("unpaired", "Pair this browser");
    await page.goto(`${line.link}x`);
    await page.getByRole("alert").waitFor();
    await look("bad-link", "Pair this browser");
    await page.goto(line.link);
    await look("empty", "No question waits");

    const host = { explains: true, handlers: { explain: () => ({ text: EXPLANATION }) } };
    const params = { name: "pi “Plan the migration”", background: LAST_MESSAGE, takesLateAnswer: true, host };
    await startAgent(scratch, LONG_INTERVIEW, params);
    await startAgent(scratch, { ...ROLL_BACK, timeoutSeconds: 600 }, { name: "deploy", cwd: "/srv/ops" });
    const access = { title: "Staging access", description: "Two things to set up.", wait: false };
    const editor = await startAgent(
      scratch,
      { ...access, questions: [TOKEN, { ...NAME, allowSkip: false }] },
      { name: "Neovim", cwd: "/srv/notes", takesLateAnswer: true },
    );
    await look("list", "staging API token");

    await page.pick("tenant_id");
    await look("interview", "Review your answers");
    await page.hit("radio", "Expand/contract with a trigger");
    await page.hit("button", "Add a note", page.locator(".option").first());
    await page.keyboard.type("Drop the trigger within a week");
    await page.hit("button", "Explain", page.locator(".option").first());
    await page.hit("button", "Ask");
    if (device.isMobile) await page.locator("summary").nth(1).tap();
    await page.hit("checkbox", "Row-count parity");
    await page.hit("checkbox", "Shadow reads");
    await page.card(4).getByRole("textbox").fill("Restore the snapshot");
    await page.hit("radio", "Drop the column");
    await page.card(5).getByRole("textbox").fill("See migration 0037, and the Orders dashboard.");
    const files = [
      { name: "dashboard.png", mimeType: "image/png", buffer: png(40, 40) },
      { name: "notes.png", mimeType: "image/png", buffer: Buffer.from("no image") },
    ];
    await page.card(5).getByLabel("Image").setInputFiles(files);
    await page.sees("is not a PNG");
    await page.evaluate("scrollTo(0, 0)");
    await look("answered", "safest", { fullPage: true });
    await page.hit("button", "Review");
    await look("review", "Review your answers");
    await page.hit("button", "Submit");
    await look("photo-refused", "Submit again to send without it");
    await page.hit("button", "Decline");
    await look("decline", "Decline to answer?");
    await page.hit("button", "Cancel");
    await page.hit("button", "Chat about this", page.card(1));
    await look("chat", "Chat about this instead?");
    await page.hit("button", "Cancel");
    await page.hit("button", "Review");
    line.cut();
    await look("offline", "Offline");
    line.mend();
    await backOnline(page);
    await page.hit("button", "Later");
    await look("later", "Left for later");
    await toList();
    await page.pick("tenant_id");
    await page.hit("button", "Submit");
    await look("sent", "Your answers were sent");

    await page.hit("link", "Next question");
    await look("countdown", "A time-out picks");
    await toList();
    await page.pick("staging API token");
    await page.card(0).getByLabel("Your answer").fill("hunter2");
    await page.hit("button", "Submit");
    await page.sees("This question is required.");
    await page.evaluate("scrollTo(0, 0)");
    await look("secret-and-required", "The model will receive", { fullPage: true });
    line.cut();
    await page.sees("Offline");
    await page.card(1).getByRole("textbox").fill("Orders");
    await page.hit("button", "Submit");
    await look("offline-submit", "Press Submit again");
    await editor.request("waiting/open", { id: (await editor.request("waiting/list")).items[0].id });
    await editor.send("leave", { kind: "goTo", page: 1 });
    await editor.draft("Order history");
    line.mend();
    await page.locator(".rival").scrollIntoViewIfNeeded();
    await look("two-texts", "Which text do you mean?");
    await page.hit("button", "Use this");
    await page.card(1).getByRole("textbox").fill("A name that I had not finis");
    await editor.waitForView(({ notice }) => notice?.includes("finis"));
    await editor.send("leave", "decline", "decline");
    await look("elsewhere", "declined in Neovim");
    await toList();
    await look("recent", "Answered lately");
    expect(flaws).toEqual([]);
  });
});
