import { copyFileSync, existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onCleanUp } from "../../support/cleanup.js";
import { findChromium, findCodeServer, run } from "../../support/installed-programs.js";
import { startProgram } from "../../support/program.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { openDriver } from "./driver.js";
import { READING_MS } from "./typist.js";

const FOLDER = join(ROOT, "editors/vscode");
const SLOW_START_MS = 120_000;

/** Type-checks and packs the extension, and returns the path of the .vsix. */
function pack() {
  const installed = join(FOLDER, "node_modules/.package-lock.json");
  const isStale =
    !existsSync(installed) || statSync(installed).mtimeMs < statSync(join(FOLDER, "package-lock.json")).mtimeMs;
  if (isStale) run("npm", ["ci", "--ignore-scripts"], { cwd: FOLDER });
  for (const script of ["check", "package"]) run("npm", ["run", script], { cwd: FOLDER });
  return join(FOLDER, "ask-sidecar.vsix");
}

function packDriver(scratch) {
  const manifest = { name: "driver", publisher: "test", version: "1.0.0", engines: { vscode: "^1.108.0" } };
  const activation = { main: "main.cjs", activationEvents: ["onStartupFinished"] };
  const folder = dirname(scratch.write("extensions/test.driver-1.0.0/package.json", { ...manifest, ...activation }));
  copyFileSync(join(import.meta.dirname, "fixtures/driver-extension.cjs"), join(folder, "main.cjs"));
}

/** Real VS Code in a real browser, with the packed extension installed. */
export async function startVsCode() {
  const [codeServer, browserPath, vsix] = [findCodeServer(), findChromium(), pack()];
  const scratch = makeScratch();
  const driver = await openDriver(scratch);
  // conda-forge's code-server runs the first `node` on PATH, and brings its own.
  const PATH = [dirname(codeServer), scratch.env.PATH].join(delimiter);
  const env = { ...scratch.env, PATH, SHELL: "/bin/bash", EXTENSIONS_GALLERY: "{}", DRIVER: driver.path };
  const folders = ["--user-data-dir", join(scratch.root, "user"), "--extensions-dir", join(scratch.root, "extensions")];
  scratch.write("user/User/settings.json", {
    "workbench.startupEditor": "none",
    "remote.autoForwardPorts": false,
    "json.schemaDownload.enable": false,
    "npm.fetchOnlinePackageInfo": false,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "terminal.integrated.gpuAcceleration": "off",
  });
  packDriver(scratch);
  run(codeServer, [...folders, "--install-extension", vsix], { env });
  const quiet = ["telemetry", "update-check", "workspace-trust", "proxy"].map((name) => `--disable-${name}`);
  const server = startProgram(codeServer, [...folders, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet], {
    env,
  });
  const [url] = await until(
    () => server.stdout().match(/http:\/\/127\.0\.0\.1:\d+/),
    () => `code-server:\n${server.stdout()}${server.stderr()}`,
    SLOW_START_MS,
  );

  const { chromium } = createRequire(join(FOLDER, "package.json"))("playwright-core");
  const browser = await chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });
  onCleanUp(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  await page.route(
    (address) => address.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(`${url}/?folder=${encodeURIComponent(scratch.cwd)}`, { timeout: SLOW_START_MS });

  const inside = (code, argument) => driver.run(`${code}`, argument);
  const widget = page.locator(".quick-input-widget");
  const vscode = {
    ...driver,
    scratch,
    page,
    widget,
    /** Runs a function of `({vscode, ask, open, reportEnd}, argument)` in another extension. */
    inside,
    /** Waits for the next extension host, and keeps its pid. */
    async started() {
      await until(() => driver.waiting("started").length > 0, "the extension host", SLOW_START_MS);
      vscode.hostPid = (await driver.next("started")).pid;
    },
    command: (name) => inside(({ vscode }, name) => void vscode.commands.executeCommand(name), name),
    ask: (call) => inside(({ ask }, call) => ask(call), call),
    /** Cancels an open call, counted from the oldest. */
    cancel: (at = 0) => inside(({ open }, at) => [...open][at].cancel(), at),
    /** Ends what a test left open, so that its failure is not the next test's too. Gives the results that nobody took. */
    async reset() {
      await inside(({ open }) => open.forEach((call) => void call.cancel()));
      await until(() => inside(({ open }) => open.size === 0), "the open calls to end");
      await vscode.command("notifications.clearAll");
      return Promise.all(driver.waiting("ended").map(() => driver.next("ended")));
    },
    /** Waits until a dialog with this text takes keys. */
    async dialog(text) {
      await widget.filter({ hasText: text }).waitFor();
      // After this round trip, the extension has heard that it is drawn.
      await inside(({ vscode }) => vscode.commands.executeCommand("setContext", "test", true));
      await sleep(READING_MS);
    },
    /** Runs `cause`, and waits until the dialog has closed, however briefly. */
    async closedBy(cause) {
      await widget.evaluate((element) => {
        globalThis.dialogClosed = new Promise((resolve) => {
          new MutationObserver(() => element.checkVisibility() || resolve()).observe(element, { attributes: true });
        });
      });
      await cause();
      await page.evaluate(() => globalThis.dialogClosed);
    },
    /** As over a slow link: what the window sends during `act` reaches the extension host afterwards, in order. */
    async whileWindowLags(act) {
      await page.evaluate(() => {
        const { send } = WebSocket.prototype;
        const held = [];
        WebSocket.prototype.send = function (data) {
          held.push([this, data]);
        };
        globalThis.catchUp = () => {
          WebSocket.prototype.send = send;
          for (const [socket, data] of held) socket.send(data);
        };
      });
      try {
        await act();
      } finally {
        await page.evaluate(() => globalThis.catchUp());
      }
    },
    row: (text) => widget.locator(".monaco-list-row", { hasText: text }),
    press: (key) => page.keyboard.press(key),
    type: (text) => page.keyboard.type(text),
  };
  await vscode.started();
  return vscode;
}
