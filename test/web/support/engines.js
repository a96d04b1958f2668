// Starts real Firefox and real WebKit behind their WebDriver servers. Playwright drives only its own builds of them.
import { WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { onCleanUp } from "../../support/cleanup.js";
import { findFirefox, findGeckodriver, findWebKitDriver, findXvfb } from "../../support/installed-programs.js";
import { startProgram } from "../../support/program.js";
import { makeScratch } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { freePort } from "./network.js";

/** No desktop bus is joined or started, and no desktop setting is read. */
const NO_DESKTOP = {
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
  DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
  GSETTINGS_BACKEND: "memory",
  NO_AT_BRIDGE: "1",
};

/** geckodriver already turns off updates, telemetry and the check for a captive portal. */
const QUIET_FIREFOX = {
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "network.connectivity-service.enabled": false,
  "network.trr.mode": 5,
  "dom.push.connection.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  // Whatever Firefox still asks for stays on this machine.
  "network.dns.forceResolve": "127.0.0.1",
};

/** The scratch ends every process that was started with this environment, orphans included. */
const environmentIn = (scratch) => ({ ...scratch.env, ...NO_DESKTOP });

const printedBy = (program, pattern) =>
  until(
    () => pattern.exec(program.stdout())?.[1],
    () => `${pattern}. The program printed: ${program.stdout()}${program.stderr()}`,
  );

/** Not through Selenium's `Builder`, which may download a driver. */
async function startSession(server, port, capabilities) {
  const url = `http://127.0.0.1:${port}`;
  await until(
    () => fetch(`${url}/status`).catch(() => false),
    () => `a WebDriver server at ${url}. It printed: ${server.stderr()}`,
  );
  return WebDriver.createSession(new Executor(new HttpClient(url)), capabilities);
}

async function startFirefox(viewport) {
  // With this variable, Firefox heeds `services.settings.server`, and crashes rather than connect beyond loopback.
  const env = { ...environmentIn(makeScratch()), MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" };
  const server = startProgram(findGeckodriver(), ["--port=0", "--websocket-port=0"], { env });
  const driver = await startSession(server, await printedBy(server, /Listening on \S+:(\d+)\n/), {
    webSocketUrl: true,
    "moz:firefoxOptions": { binary: findFirefox(), args: ["-headless"], prefs: QUIET_FIREFOX },
  });
  const bidi = await driver.getBidi();
  onCleanUp(() => bidi.close());
  // A window of Firefox can't be as narrow as a phone.
  const context = await driver.getWindowHandle();
  await bidi.send({ method: "browsingContext.setViewport", params: { context, viewport } });
  return driver;
}

/**
 * WebKitGTK has no headless mode. With no window manager, the window under the pointer has the focus, so the screen is
 * no larger than the window.
 */
async function startDisplay({ width, height }, env) {
  const args = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", `${width}x${height}x24`];
  const xvfb = startProgram(findXvfb(), args, { env });
  // Xvfb removes its socket only if it is asked to end.
  onCleanUp(() => xvfb.kill("SIGTERM") && xvfb.exited);
  return `:${await printedBy(xvfb, /^(\d+)\n/)}`;
}

async function startWebKit(viewport) {
  const scratch = makeScratch();
  const env = environmentIn(scratch);
  // The browser's toolbar would keep the window wider than a phone.
  scratch.write("home/.config/gtk-3.0/gtk.css", "button, entry, label { min-width: 0; padding: 0; font-size: 1px; }");
  const [display, port] = await Promise.all([startDisplay(viewport, env), freePort()]);
  const server = startProgram(findWebKitDriver(), [`--port=${port}`], {
    // Xvfb has no GPU, and painting on an emulated one is slow.
    env: { ...env, DISPLAY: display, WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1" },
  });
  const driver = await startSession(server, port, {});
  await driver.manage().window().setRect(viewport);
  return driver;
}

/** `start(viewport)` resolves with Selenium's driver for a browser with a profile of its own. */
export const ENGINES = [
  { name: "Firefox", start: startFirefox },
  { name: "WebKit", start: startWebKit },
];
