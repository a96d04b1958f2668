import { chmodSync, cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { deviceName } from "../../../cli/web/device-name.ts";
import { listDevices, testWebPush } from "../../../cli/web/paired-devices.ts";
import { PairingCodes } from "../../../cli/web/pairing-codes.ts";
import { endpointFault, pushServiceAt } from "../../../cli/web/push/services.ts";
import { writeSettings } from "../../support/pushes.js";
import { remove } from "../../support/remove.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";
import { runCommand } from "../command.js";
import { openPage, SAMPLE_TOKEN, tryCode } from "./browser.js";
import { enter, onPush, shortCodeOf, startWithPushService, subscribed, USER_AGENTS } from "./subscriber.js";

test.each(Object.entries(USER_AGENTS))("a device is named %s", (name, userAgent) => {
  expect(deviceName(userAgent)).toBe(name);
});

test("a short code is taken as a phone types it, once, and apart from its link", () => {
  const codes = new PairingCodes();
  const fullWidth = (code) => code.replace(/./g, (each) => String.fromCharCode(each.charCodeAt(0) + 0xfee0));
  for (const typing of [
    (code) => ` ${code.toLowerCase().replace("-", " ")}\n`,
    (code) => code.replace("-", "–"),
    fullWidth,
  ]) {
    const { inLink, typed } = codes.issue();
    expect(typed).toMatch(/^[^0O1IL2Z5S8BGUV]{4}-[^0O1IL2Z5S8BGUV]{4}$/);
    codes.redeem(inLink);
    codes.redeem(typing(typed));
    expect(() => codes.redeem(typed)).toThrow("This code is mistyped, has been used or has expired");
  }
});

test("only the real push services are taken, and only Chromium's get a push that shows nothing", () => {
  const real = {
    "https://fcm.googleapis.com/fcm/send/x": true,
    "https://wns2-par02p.notify.windows.com/w/?token=x": true,
    "https://web.push.apple.com/x": false,
    "https://updates.push.services.mozilla.com/wpush/v2/x": false,
  };
  for (const [endpoint, takesRemovals] of Object.entries(real)) {
    expect(endpointFault(endpoint, {})).toBeUndefined();
    expect(pushServiceAt(endpoint)).toMatchObject({ takesRemovals });
  }
  const others = [
    "http://fcm.googleapis.com/x",
    "https://fcm.googleapis.com:8443/x",
    "https://fcm.googleapis.com.example/x",
    "https://storage.googleapis.com/x",
    "https://notpush.apple.com/x",
    "https://push.example/web.push.apple.com",
    "https://push.example.net:8443/x",
  ];
  const named = { pushService: "https://push.example.net/" };
  for (const endpoint of others) expect(endpointFault(endpoint, named)).toContain("notify.pushService");
  expect(endpointFault("https://push.example.net/x", named)).toBeUndefined();
});

test("only a paired browser subscribes, once, and only where the settings allow", async () => {
  const setUp = await startWithPushService();
  const { web, service, scratch } = setUp;
  const { token, subscription } = await subscribed(setUp);
  for (const method of ["GET", "DELETE"]) expect((await onPush(web, "wrong", method)).status).toBe(401);
  expect((await onPush(web, "wrong", "PUT", subscription)).status).toBe(401);
  const malformed = [
    null,
    { endpoint: subscription.endpoint },
    { ...subscription, endpoint: "nowhere" },
    { ...subscription, endpoint: subscription.endpoint.replace("//", "//me:secret@") },
    { ...subscription, keys: { ...subscription.keys, auth: "short" } },
    { ...subscription, keys: { ...subscription.keys, p256dh: `B${"A".repeat(86)}` } },
  ];
  for (const body of malformed) expect((await onPush(web, token, "PUT", body)).status).toBe(400);

  const { publicKey } = (await onPush(web, token)).json;
  const renewed = await service.subscribe(publicKey);
  await onPush(web, token, "PUT", renewed);
  expect((await onPush(web, token)).json).toEqual({ publicKey, endpoint: renewed.endpoint });
  // The same browser is paired again, and keeps its subscription.
  const again = (await tryCode(web, await until(() => shortCodeOf(web)))).json.token;
  await onPush(web, again, "PUT", renewed);
  expect(await testWebPush()).toEqual([expect.objectContaining({ name: "A browser", isNotified: true })]);
  expect(service.all).toMatchObject([{ endpoint: renewed.endpoint, push: { show: { tag: "test", ids: [] } } }]);
  const claims = JSON.parse(Buffer.from(service.all[0].headers.authorization.split(".")[1], "base64url"));
  expect(claims).toMatchObject({ aud: service.origin, sub: "https://www.npmjs.com/package/pi-ask-sidecar" });

  remove(scratch.stateDir);
  const keyFile = join(scratch.stateDir, "web/push-key.json");
  expect((await until(() => statSync(keyFile, { throwIfNoEntry: false }))).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(keyFile, "utf8"))).toMatchObject({ version: 1, publicKey });

  writeSettings(scratch, {});
  const refusal = expect.stringContaining("notify.pushService");
  expect(await onPush(web, token, "PUT", subscription)).toMatchObject({ status: 403, json: { message: refusal } });
  await until(async () => (await listDevices()).length === 2);
  expect(await testWebPush()).toMatchObject([{ fault: refusal }]);
  expect(service.all).toHaveLength(1);
  expect((await onPush(web, again, "DELETE")).status).toBe(204);
  expect(await testWebPush()).toEqual([]);
});

test("devices are listed and unpaired one by one, with a server or without", async () => {
  const setUp = await startWithPushService();
  const { web, scratch } = setUp;
  const android = await subscribed(setUp);
  const iPhone = await subscribed(setUp, "Safari on iPhone", await until(() => shortCodeOf(web)));
  const [lost, kept] = await Promise.all(
    [android, iPhone].map(({ token }, tab) => openPage(web, token, { screenId: `tab-${tab}` })),
  );
  const [{ stdout }, empty] = await Promise.all([
    runCommand(scratch, ["web", "--devices"]),
    runCommand(scratch, ["web", "--forget", ""]),
  ]);
  expect(empty).toMatchObject({ code: 1, stderr: expect.stringMatching(/No paired browser has the id "".*--devices/) });
  const idOf = (name) => new RegExp(`^(\\w{6})  ${name} +used [\\d: -]+  notifications on$`, "m").exec(stdout)[1];
  const forget = (name) => runCommand(scratch, ["web", "--forget", idOf(name)]);

  expect(await forget("Chrome on Android")).toMatchObject({ code: 0, stderr: "Chrome on Android is unpaired.\n" });
  expect(await lost.closed).toBe(4401);
  expect(await kept.request("ping")).toMatchObject({ result: null });
  await testWebPush();
  web.kill();
  await web.exited;
  expect(await testWebPush()).toEqual([expect.objectContaining({ name: "Safari on iPhone", fault: undefined })]);
  expect([android.all().length, iPhone.all().length]).toEqual([0, 2]);
  await forget("Safari on iPhone");
  expect(await listDevices()).toEqual([]);
});

test("a stored subscription and its key still open, and a deleted key ends the subscription", async () => {
  const scratch = makeScratch();
  enter(scratch);
  const [samples, folder] = [join(ROOT, "test/fixtures/web-push-v1"), join(scratch.stateDir, "web")];
  cpSync(samples, folder, { recursive: true });
  chmodSync(folder, 0o700);
  expect(await listDevices()).toMatchObject([{ id: "ca535d", name: "Safari on iPhone", isNotified: true }]);
  const web = await startWeb(scratch);
  const { publicKey } = JSON.parse(readFileSync(join(samples, "push-key.json"), "utf8"));
  expect((await onPush(web, SAMPLE_TOKEN)).json).toEqual({ publicKey, endpoint: "https://push.example/sample" });
  web.kill();
  await web.exited;

  remove(join(folder, "push-key.json"));
  const next = await startWeb(scratch);
  expect((await onPush(next, SAMPLE_TOKEN)).json).toEqual({ publicKey: expect.not.stringContaining(publicKey) });
  expect(await listDevices()).toMatchObject([{ isNotified: false, fault: expect.stringContaining("was deleted") }]);
});
