// Writes docs/panel.svg and docs/phone.png: one half-answered interview, in real pi and on the real page.
// docs/cover.png is the panel again, for pi's gallery, which takes no SVG.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup.js";
import { askUser } from "../test/support/model.js";
import { NEW, startPi } from "../test/support/pi.js";
import { makeScratch, ROOT } from "../test/support/scratch.js";
import { openBrowser, openPaired, PHONE } from "../test/web/support/browser.js";
import { terminalSvg } from "./terminal-svg.mjs";

const SIDEBAR = `\
┌────────────┬─────────────────────────┐
│ Brand      │ 128 results     Sort: ▾ │
│ [x] Acme   ├─────────────────────────┤
│ [ ] Globex │ Trail shoe         $ 89 │
│ Price      │ Road shoe          $120 │
│ $0 - $150  │ Racing flat        $145 │
└────────────┴─────────────────────────┘`;

const INTERVIEW = {
  questions: [
    {
      tab: "Engine",
      question: "What should run the search?",
      options: [{ label: "Postgres full-text", recommended: true }, { label: "Meilisearch" }],
    },
    {
      tab: "Layout",
      question: "Where should the filters go?",
      context: "Two visits in three use at least one filter.",
      reason: "Nine filters don't fit in one row.",
      options: [
        { label: "Sidebar", description: "Always in view; takes a column", preview: SIDEBAR, recommended: true },
        { label: "Top bar", description: "More room for results" },
        { label: "Drawer", description: "Best on phones; one more tap" },
      ],
    },
    {
      tab: "Extras",
      question: "What else goes in the first release?",
      multiSelect: true,
      options: [{ label: "Saved searches" }, { label: "Spelling suggestions" }],
    },
  ],
};
const ANALYSIS = "The catalogue has 40,000 products and nine filters. Three decisions shape the rest of the work.";

function refusePaths(text) {
  if ([ROOT, scratch.root].some((path) => text.includes(path))) throw new Error(`A path is showing:\n${text}`);
}

const scratch = makeScratch();
// Both screens then show ~/project.
scratch.env.HOME = scratch.root;
const { page } = await openPaired({ ...PHONE, colorScheme: "dark" }, scratch);
const pi = await startPi(NEW, {
  scratch,
  cols: 104,
  rows: 29,
  settings: { quietStartup: true, theme: "dark" },
  script: [{ text: ANALYSIS, ...askUser(INTERVIEW) }],
});
pi.send("Add product search to the shop.");
await pi.waitForPanel("Postgres full-text");
pi.press("enter");
await pi.waitFor("Always in view");
pi.press("n", "pause");
pi.type("collapsible, please");
pi.press("enter");
const screen = await pi.waitFor(/✎ collapsible, please.*Esc decline/s);
refusePaths(screen);

const file = join(ROOT, "docs/panel.svg");
mkdirSync(join(ROOT, "docs"), { recursive: true });
writeFileSync(file, terminalSvg(pi.emulator, "The ask_user panel in pi: three options, a note and a preview"));

await page.pick("What should run the search?");
await page.sees("collapsible, please");
await page.hit("button", /Layout/, page.getByRole("navigation"));
// It scrolls smoothly.
await page.waitForTimeout(1000);
refusePaths(await page.innerText("body"));
await page.screenshot({ path: join(ROOT, "docs/phone.png") });

const sheet = await openBrowser({ viewport: { width: 1200, height: 900 } });
await sheet.setContent(readFileSync(file, "utf8"));
await sheet.locator("svg").screenshot({ path: join(ROOT, "docs/cover.png") });
console.log(screen);
await cleanUp();
