// Writes docs/web.png: the real page, wide and light beside narrow and dark, with three agents waiting.
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup.js";
import { ROOT } from "../test/support/scratch.js";
import { DESKTOP, openBrowser, openPaired, PHONE, startAgent } from "../test/web/support/browser.js";
import { LONG_INTERVIEW, ROLL_BACK } from "../test/web/support/calls.js";

const HEIGHT = 800;
const FRAME = "border-radius: 14px; box-shadow: 0 0 0 1px #8886";

const { scratch, page: wide } = await openPaired({ ...DESKTOP, viewport: { width: 1240, height: HEIGHT } });
const { page: narrow } = await openPaired(
  { ...PHONE, viewport: { width: 360, height: HEIGHT }, colorScheme: "dark" },
  scratch,
);
const background = "None of the four ways to migrate is free, so I need a few decisions before I write the plan.";
await startAgent(scratch, LONG_INTERVIEW, { name: "pi “Plan the migration”", background, host: { explains: true } });
await startAgent(scratch, { ...ROLL_BACK, timeoutSeconds: 300 }, { name: "deploy", cwd: "/srv/ops" });
const licence = { question: "Which licence should the project have?", options: ["MIT", "Apache-2.0"], wait: false };
await startAgent(scratch, licence, { name: "Neovim", cwd: "/srv/notes", takesLateAnswer: true });

await wide.pick("tenant_id");
await wide.hit("radio", "Expand/contract with a trigger");
await wide.sees("1/6 answered");
await narrow.pick("Production is down");
await narrow.hit("radio", "Roll back");
const pictures = await Promise.all([wide, narrow].map((page) => page.screenshot()));

const sheet = await openBrowser({ viewport: { width: 1640, height: HEIGHT + 8 } });
const images = pictures.map(
  (png) => `<img height="${HEIGHT}" style="${FRAME}" src="data:image/png;base64,${png.toString("base64")}">`,
);
await sheet.setContent(`<body style="margin: 4px; display: flex; justify-content: space-between">${images.join("")}`);
await sheet.screenshot({ path: join(ROOT, "docs/web.png"), omitBackground: true });
await cleanUp();
