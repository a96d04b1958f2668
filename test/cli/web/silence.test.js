import { expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";
import { askFromHosts, yesOrNo } from "../inbox/open-inbox.js";
import { connectAndSend, openPage, pairedPage } from "./browser.js";

test("a sleeping page stops holding a countdown, slow connections are dropped, and a quiet page stays", async () => {
  const scratch = makeScratch();
  const timed = { timeoutSeconds: 600, questions: [yesOrNo("Ship it?")] };
  const [web, { pi }] = await Promise.all([startWeb(scratch), askFromHosts(scratch, { pi: timed })]);
  const quiet = await pairedPage(web);
  const asleep = await openPage(web, quiet.token, { screenId: "phone" });
  const starts = ["", "GET / HTTP/1.1\r\nHo", "POST /pair HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"];
  const slow = await Promise.all(starts.map((text) => connectAndSend(web, text)));
  asleep.notify("waiting/touch", { holds: true });
  await pi.waitForView(({ countdown }) => countdown.paused);
  asleep.socket.pause();
  await pi.waitForView(({ countdown }) => !countdown.paused);
  await until(() => slow.every(({ closed }) => closed));
  expect(await quiet.request("ping")).toMatchObject({ result: null });
});
