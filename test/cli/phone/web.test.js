import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { onCleanUp } from "../../support/cleanup.js";
import { startPushService } from "../../support/push-service.js";
import { announceWeb, scratchWith, writeSettings } from "../../support/pushes.js";
import { remove } from "../../support/remove.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { inTerminal, runCommand } from "../command.js";
import { openPage, send } from "../web/browser.js";
import { pairedCount, pairWith, phone, runningService, serviceState, storedWeb, subscribe } from "./phone.js";
import { installTailscale, MACHINE } from "./tailscale.js";

const proxyTo = (port, path = "/") => ({ Handlers: { [path]: { Proxy: `http://127.0.0.1:${port}` } } });
const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
const HTTPS = { HTTPS: true };
const USERS_OWN = {
  TCP: { 443: HTTPS, 8276: { TCPForward: "127.0.0.1:5432" } },
  Web: { [`${MACHINE}:443`]: proxyTo(3000) },
  AllowFunnel: { [`${MACHINE}:443`]: true },
  Foreground: { session: { TCP: { 8277: HTTPS }, Web: { [`${MACHINE}:8277`]: proxyTo(4000) } } },
};

const linkOn = (terminal) => until(() => /^http\S+#pair=\S+$/m.exec(terminal.scrollback())?.[0], "the link");
const failure = (text) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });

describe.runIf(process.platform === "linux")("phone web", () => {
  test("takes a port of its own in Tailscale, keeps it, and gives back only that", async () => {
    const scratch = makeScratch();
    const tailscale = installTailscale(scratch, { serve: USERS_OWN });
    const first = await phone(scratch, "web", "--port", "0");
    expect(first).toMatchObject({ code: 0, stdout: expect.stringMatching(/^https:\/\/desk\S+:8278\/#pair=\S+\n$/) });
    expect(first.stderr).not.toContain("Lead your proxy");
    const { pid, page } = runningService(scratch);
    const withOurs = tailscale.config();
    const Web = { ...USERS_OWN.Web, [`${MACHINE}:8278`]: proxyTo(page.port) };
    expect(withOurs).toEqual({ ...USERS_OWN, TCP: { ...USERS_OWN.TCP, 8278: HTTPS }, Web });
    expect((await send(page, "/", { headers: { host: `${MACHINE}:8278` } })).status).toBe(200);
    await pairWith(scratch, first.stdout);

    // A lower port has become free, and the mapping is gone.
    tailscale.set({ serve: null });
    expect(await phone(scratch)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/:8278\/ through Tailscale, 1 device paired.*no longer leads.*--forget ID/s),
    });
    expect((await phone(scratch, "web")).stdout).toContain(":8278/#pair=");
    expect([runningService(scratch).pid, pairedCount(scratch)]).toEqual([pid, 1]);

    tailscale.set({ serve: withOurs });
    expect((await runCommand(scratch, ["service", "stop"])).stdout).toContain("Your phone gets no questions until");
    expect((await runCommand(scratch, ["service", "start"])).stdout).toContain("No push tells you of them yet.");
    expect(runningService(scratch).page).toEqual(page);
    expect((await phone(scratch, "--off")).stdout).toMatch(/1 device is unpaired\.\nThe service stays on/);
    expect(tailscale.config()).toEqual(USERS_OWN);
    expect([runningService(scratch).page, storedWeb(scratch), pairedCount(scratch)]).toEqual([undefined, undefined, 0]);
  });

  test("leaves a port that it has come to share, and never switches a Funnel off", async () => {
    const scratch = makeScratch();
    const tailscale = installTailscale(scratch);
    await pairWith(scratch, (await phone(scratch, "web", "--port", "0")).stdout);
    const shared = tailscale.config();
    Object.assign(shared.Web[`${MACHINE}:8276`].Handlers, proxyTo(3000, "/blog").Handlers);
    tailscale.set({ serve: shared });
    expect((await phone(scratch, "web")).stderr).toContain(":8276/, so 1 device is unpaired");
    const { port } = runningService(scratch).page;
    expect(tailscale.config().Web).toEqual({
      [`${MACHINE}:8276`]: proxyTo(3000, "/blog"),
      [`${MACHINE}:8277`]: proxyTo(port),
    });

    const funnelled = { ...tailscale.config(), AllowFunnel: { [`${MACHINE}:8277`]: true } };
    tailscale.set({ serve: funnelled });
    expect(await phone(scratch, "web")).toMatchObject(failure(`opens port ${port} of this machine to the internet`));
    expect(await phone(scratch, "web", "--off")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("The service is off."),
      stderr: expect.stringContaining("tailscale serve --https=8277 --set-path=/ off"),
    });
    expect([tailscale.config(), serviceState(scratch)]).toEqual([funnelled, undefined]);

    tailscale.set({ serve: { ...funnelled, AllowFunnel: undefined } });
    expect(await phone(scratch, "--off")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("mapping is gone"),
    });
    expect(Object.keys(tailscale.config().Web)).toEqual([`${MACHINE}:8276`]);
  });

  test("names each fault and its fix, and leaves everything as it was", async () => {
    const scratch = makeScratch();
    const refuses = async (args, text) => {
      expect(await phone(scratch, "web", ...args)).toMatchObject(failure(text));
      expect([serviceState(scratch), storedWeb(scratch)]).toEqual([undefined, undefined]);
    };
    scratch.env.PATH = scratch.tmp;
    await refuses(["--port", "0"], "Tailscale is not installed here");
    for (const [state, text] of [
      [{ backend: "none" }, "Tailscale is not running."],
      [{ backend: "NeedsLogin" }, "logged out. Run `tailscale up`"],
      [{ https: "waits" }, "Turn it on at https://login.tailscale.example/f/serve?node=n1 and"],
      [{ deniesAccess: true }, "sudo tailscale set --operator=$USER"],
    ]) {
      installTailscale(scratch, state);
      await refuses(["--port", "0"], text);
    }
    const tailscale = installTailscale(scratch);
    const other = createServer().listen(0, "127.0.0.1");
    onCleanUp(() => void other.close());
    await once(other, "listening");
    await refuses(["--port", `${other.address().port}`], "Another program has port");
    await refuses(["--url", "http://0.0.0.0:8275", "--port", "0"], "No phone can open 0.0.0.0");
    const announcement = announceWeb(scratch, "http://127.0.0.1:8275/");
    await refuses([], "is serving the page. End it");
    remove(announcement);
    // The mapping is made by the time that the service fails.
    scratch.write("state/service", "a file in the folder's place");
    await refuses(["--port", "0"], "state/service");
    expect(tailscale.config()).toEqual({});
    writeSettings(scratch, { share: false });
    await refuses([], 'while "share" is false');
  });

  test("gives a service its former flags back, and keeps the browsers that were paired before", async () => {
    const scratch = makeScratch();
    await pairWith(scratch, (await runCommand(scratch, ["service", "start", "--web", "--port", "0"])).stdout);
    const { page } = runningService(scratch);
    const { stdout, stderr } = await phone(scratch, "web", "--url", "http://desk.example.net/ask");
    expect(stdout).toMatch(/^http:\/\/desk\.example\.net\/ask\/#pair=/);
    expect(stderr).toContain("Without HTTPS, a phone's browser can't notify you.");
    expect(runningService(scratch).page.port).toBe(page.port);
    await pairWith(scratch, stdout);
    expect((await phone(scratch, "web", "--off")).code).toBe(0);
    expect([serviceState(scratch).web, runningService(scratch).page]).toEqual([{ port: "0" }, page]);
    expect(pairedCount(scratch)).toBe(1);
  });

  test("on a terminal, leads from the choice to a push and the answer of a test question", async () => {
    const pushes = await startPushService();
    const scratch = scratchWith({ pushService: pushes.origin });
    const tailscale = installTailscale(scratch, { https: "waits" });
    const terminal = inTerminal(scratch, ["phone"], { rows: 60 });
    await waitForPanel(terminal, /▸.*In its browser.*Telegram can read/s);
    terminal.press("enter");
    await terminal.waitFor("https://login.tailscale.example/f/serve?node=n1");
    tailscale.set({ https: "on" });
    const token = await pairWith(scratch, await linkOn(terminal), { "user-agent": IPHONE });
    await terminal.waitFor(/▀.*Paired: Safari on iPhone.*Home Screen.*Notify me.*Enter to go on/s);
    await subscribe(scratch, token, pushes);
    expect((await pushes.next()).push.show.body).toContain("This is a test.");
    const page = await openPage(runningService(scratch).page, token);
    await page.open("This is a test.");
    await page.answer(0);
    await terminal.waitFor(/Your answer has arrived\..*--off/s);
    expect((await terminal.exited).code).toBe(0);
    expect(terminal.scrollback()).not.toContain("Are you reading");

    const { stdout } = await runCommand(scratch, ["doctor", "--notify"]);
    expect(stdout).toMatch(
      /Phone \(web\) +https.*1 with notifications\n.*Pushes +Web Push to 1 device, after 60 s.*Test of .* sent/s,
    );
    expect((await pushes.next(({ push }) => push.show)).push.show.ids).toEqual([]);
    expect((await runCommand(scratch, ["setup", "--all", "--remove"])).stdout).toContain("1 device is unpaired");
    expect([tailscale.config(), serviceState(scratch), storedWeb(scratch)]).toEqual([{}, undefined, undefined]);
  });

  test("goes on without notifications at Enter, and Ctrl+C skips the test and leaves no missed question", async () => {
    const scratch = makeScratch();
    const terminal = inTerminal(scratch, ["phone", "web", "--url", "http://localhost", "--port", "0"], { rows: 60 });
    const token = await pairWith(scratch, await linkOn(terminal));
    await waitForPanel(terminal, /A phone can't open localhost.*Enter to go on/s);
    terminal.press("enter");
    await (await openPage(runningService(scratch).page, token)).row("This is a test.");
    terminal.press("ctrl+c");
    await terminal.waitFor("The test is skipped.");
    expect((await terminal.exited).code).toBe(0);
    expect((await runCommand(scratch, ["history", "--missed", "--json"])).stdout.trim()).toBe("[]");
    expect([serviceState(scratch).isForPhone, pairedCount(scratch)]).toEqual([true, 1]);
  });

  test("with no terminal says how to begin, and opens the sample of its stored format", async () => {
    const scratch = makeScratch();
    const tailscale = installTailscale(scratch);
    expect(await phone(scratch)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^No phone is set up\.\n.*phone web`.*\n.*phone telegram`/),
    });
    cpSync(join(ROOT, "test/fixtures/phone-v1"), join(scratch.stateDir, "phone"), { recursive: true });
    const { stdout } = await runCommand(scratch, ["doctor"], { env: { CI: "true" } });
    expect(stdout).toMatch(/Phone \(web\) +✗ https:\/\/desk\S+:8276\/ through Tailscale.*service is not running/);
    expect(stdout).toMatch(/Service +off\. CI is set.*agent asks +nobody, since CI is set/s);
    tailscale.set({ backend: "none" });
    expect((await phone(scratch, "--off")).stderr).toMatch(/--https=8277.*--https=8276/s);
  });
});
