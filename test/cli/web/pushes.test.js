import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratchWith, startPushServer } from "../../support/pushes.js";
import { serveHere } from "../../support/sidecar.js";
import { startWeb } from "../../support/web.js";
import { yesOrNo } from "../inbox/open-inbox.js";
import { pairedPage } from "./browser.js";

test("input in a page's list puts a push off, and the push leads to that row", async () => {
  const pushes = await startPushServer();
  const scratch = scratchWith({ afterSeconds: 4, ntfy: pushes.ntfy });
  const [web, host] = await Promise.all([
    startWeb(scratch, ["--port", "0", "--url", "https://desk.example.test/"]),
    serveHere({ scratch }),
  ]);
  const page = await pairedPage(web);
  host.ask(yesOrNo("Deploy now?"));
  const { id } = await page.row();
  for (const end = Date.now() + 4500; Date.now() < end; await sleep(100))
    page.notify("waiting/touch", { holds: false });
  expect(pushes.all).toEqual([]);
  expect((await pushes.next()).click).toBe(`${web.url}#q=${id}`);
});
