// Real processes that take themselves to be on macOS.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeMac } from "../../support/mac.js";
import { remove } from "../../support/remove.js";
import { ROOT } from "../../support/scratch.js";
import { startWeb } from "../../support/web.js";
import { runCommand } from "../command.js";
import { freshLink, openPage, Page, pair, SAMPLE_TOKEN } from "./browser.js";

const devicesIn = ({ stateDir }) => join(stateDir, "web/devices.json");

/** Like release 0.1, this server keeps all of its files in the logs folder. */
const startInLogs = ({ scratch, logs }) =>
  startWeb(scratch, undefined, { env: { ASK_SIDECAR_STATE_DIR: logs.stateDir } });

async function stop(web) {
  web.kill("SIGTERM");
  await web.exited;
}

test("browsers stay paired after a cleaner has emptied the logs folder, whichever release paired them", async () => {
  const mac = makeMac();
  const { scratch, logs } = mac;
  await stop(await startInLogs(mac));
  scratch.write(devicesIn(logs), readFileSync(join(ROOT, "test/fixtures/web-v1/devices.json")));
  await stop(await startWeb(scratch));
  expect(existsSync(devicesIn(logs))).toBe(false);
  remove(logs.stateDir);

  const web = await startWeb(scratch);
  const token = await pair(web);
  await stop(web);
  remove(logs.stateDir);
  const next = await startWeb(scratch);
  for (const each of [SAMPLE_TOKEN, token]) await openPage(next, each);
});

test("an earlier release's server keeps its file while it runs, and its browsers then join the others", async () => {
  const mac = makeMac();
  const { scratch, logs, support } = mac;
  const first = await startWeb(scratch);
  const tokens = [await pair(first)];
  await stop(first);
  const earlier = await startInLogs(mac);
  tokens.push(await pair(earlier), await pair(earlier, await freshLink(scratch)));
  expect(existsSync(devicesIn(logs))).toBe(true);
  await stop(earlier);

  const web = await startWeb(scratch);
  for (const token of tokens) await openPage(web, token);
  expect(JSON.parse(readFileSync(devicesIn(support), "utf8")).devices).toHaveLength(3);
});

test("--forget unpairs the browsers of both folders", async () => {
  const mac = makeMac();
  const tokens = [];
  for (const start of [() => startWeb(mac.scratch), () => startInLogs(mac)]) {
    const web = await start();
    tokens.push(await pair(web));
    await stop(web);
  }
  await runCommand(mac.scratch, ["web", "--forget"]);
  const web = await startWeb(mac.scratch);
  for (const token of tokens) expect(await new Page(web, token).closed).toBe(4401);
});
