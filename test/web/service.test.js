import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCommand, startCommand } from "../cli/command.js";
import { makeScratch } from "../support/scratch.js";
import { backOnline, openBrowser, PHONE } from "./support/browser.js";
import { freePort } from "./support/network.js";

test("the page of `service start --web` answers a headless script, also after the service was killed", async () => {
  const scratch = makeScratch();
  const [started, page] = await Promise.all([
    runCommand(scratch, ["service", "start", "--web", "--port", `${await freePort()}`]),
    openBrowser(PHONE),
  ]);
  await page.goto(/http:\S+#pair=\S+/.exec(started.stdout)[0]);
  await page.sees("No question waits");
  const script = startCommand(scratch, ["input", "--name", "release.sh", "Which tag?"]);
  await page.pick("Which tag?");
  await page.getByLabel("Your answer").pressSequentially("v2");

  const servicePid = () => JSON.parse(readFileSync(join(scratch.stateDir, "service/running.json"), "utf8")).pid;
  const [killed, reconnected] = [servicePid(), page.waitForEvent("websocket")];
  process.kill(killed, "SIGKILL");
  await reconnected;
  await page.keyboard.type(".4");
  await backOnline(page);
  await page.hit("button", "Submit");
  expect(await script.exited).toMatchObject({ code: 0, stdout: "v2.4\n" });
  await page.sees("Your answers were sent.");
  expect(servicePid()).not.toBe(killed);
  expect(page.faults).toEqual([]);

  expect(await runCommand(scratch, ["service", "stop"])).toMatchObject({ code: 0 });
  await page.sees("Offline");
  await expect.poll(scratch.processes, { timeout: 30_000 }).toEqual([]);
});
