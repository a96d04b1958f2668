import { expect, test } from "vitest";
import { generateVAPIDKeys } from "web-push";
import { listDevices } from "../../../cli/web/paired-devices.ts";
import { sendPush } from "../../../cli/web/push/send.ts";
import { startPushService } from "../../support/push-service.js";
import { writeSettings } from "../../support/pushes.js";
import { serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { startWeb } from "../../support/web.js";
import { yesOrNo } from "../inbox/open-inbox.js";
import { shortCodeOf, startWithPushService, storedDevices, subscribed } from "./subscriber.js";

/** Resolves with the question's id, and a function that ends it. */
async function ask(host, question) {
  const asked = host.ask(yesOrNo(question));
  const isListed = async () => (await host.request("waiting/list")).items.find((row) => row.question === question);
  const { id } = await until(isListed);
  const end = () => Promise.all([host.request("intent", { id, intent: { kind: "decline" } }), asked]);
  return { id, end };
}

const faultWith = (words) => until(async () => (await listDevices()).find(({ fault }) => fault?.includes(words)));

test("a question is pushed, and its notification goes in the way that each browser can take", async () => {
  const setUp = await startWithPushService();
  const android = await subscribed(setUp);
  const iPhone = await subscribed(setUp, "Safari on iPhone", await until(() => shortCodeOf(setUp.web)));
  const host = await serveHere({ scratch: setUp.scratch });
  const first = await ask(host, "Deploy now?");
  const { push, headers } = await android.next();
  const show = {
    tag: expect.any(String),
    title: expect.stringMatching(/ asks$/),
    body: "Deploy now?",
    ids: [first.id],
  };
  expect(push).toEqual({ version: 1, show, gone: [] });
  const { tag } = push.show;
  expect(headers).toMatchObject({ ttl: "86400", urgency: "high", topic: tag });
  expect((await iPhone.next()).push).toEqual(push);
  await until(() => !storedDevices(setUp.scratch).includes("Deploy now?"));

  await first.end();
  const removal = await android.next();
  expect(removal.push).toEqual({ version: 1, gone: [tag] });
  expect(removal.headers).toMatchObject({ urgency: "normal", topic: tag });
  await ask(host, "And the docs?");
  expect((await android.next()).push).toMatchObject({ show: { body: "And the docs?" }, gone: [] });
  expect((await iPhone.next()).push).toMatchObject({ show: { body: "And the docs?" }, gone: [tag] });
});

test("a push outlasts a busy service and a killed server, and so does its removal", async () => {
  const setUp = await startWithPushService();
  const { service, scratch, notify } = setUp;
  const phone = await subscribed(setUp);
  const host = await serveHere({ scratch });
  service.refusal = { status: 429, headers: { "retry-after": "3600" } };
  const question = await ask(host, "Deploy now?");
  expect(await faultWith("HTTP 429")).toMatchObject({ isNotified: true });
  setUp.web.kill();
  await setUp.web.exited;

  writeSettings(scratch, { notify: { ...notify, text: false } });
  service.refusal = { status: 503 };
  const web = await startWeb(scratch);
  await service.refused.next(({ status }) => status === 503);
  service.refusal = undefined;
  const { show } = (await phone.next()).push;
  expect(show).toMatchObject({ title: "An agent asks", body: "A question waits for you.", ids: [question.id] });
  await until(async () => !(await listDevices())[0].fault);
  web.kill();
  await web.exited;

  await question.end();
  await startWeb(scratch);
  expect((await phone.next()).push).toEqual({ version: 1, gone: [show.tag] });
  expect(phone.all()).toHaveLength(2);
});

test("no push is sent for a question that ended first, no redirect is followed, and 410 ends a subscription", async () => {
  const [setUp, elsewhere] = await Promise.all([startWithPushService(), startPushService()]);
  const { service, scratch } = setUp;
  const phone = await subscribed(setUp);
  const host = await serveHere({ scratch });
  service.refusal = { status: 500 };
  const early = await ask(host, "Too late?");
  await faultWith("HTTP 500");
  await early.end();
  await until(async () => !(await listDevices())[0].fault && !storedDevices(scratch).includes("Too late?"));

  service.refusal = { status: 307, headers: { location: `${elsewhere.origin}/push/x` } };
  const redirected = await ask(host, "Moved?");
  expect(await faultWith("HTTP 307). No redirect is followed.")).toMatchObject({ isNotified: true });
  await redirected.end();

  service.refusal = undefined;
  service.expire(phone.subscription);
  await ask(host, "Still there?");
  expect(await faultWith("has ended the subscription")).toMatchObject({ isNotified: false });
  expect([...service.all, ...elsewhere.refused.all]).toEqual([]);
  expect(setUp.web.stderr()).not.toContain(phone.subscription.endpoint);
});

test("a push fits in 4 KB in any script, and a service that is not there is a fault that may pass", async () => {
  const service = await startPushService();
  const key = generateVAPIDKeys();
  const route = { address: await service.subscribe(key.publicKey), notify: { pushService: service.origin } };
  const send = (push) => sendPush({ ...route, key: async () => key }, { version: 1, gone: [], ...push });
  const ids = Array.from({ length: 500 }, (_, at) => `${at}`.padEnd(64, "x"));
  const gone = Array(32).fill("a-tag-of-sixteen");
  for (const character of ["a", "語", "😀", '"']) {
    const words = character.repeat(5000);
    expect(await send({ show: { tag: "tags", title: words, body: words, ids }, gone })).toBeUndefined();
    const { push } = await service.next();
    expect(push.show.body).toMatch(new RegExp(`^(${character}){40,}…$`, "u"));
    expect(push).toMatchObject({ show: { ids: expect.arrayContaining([ids[0]]) }, gone });
  }
  await service.close();
  expect(await send({ gone })).toMatchObject({ text: expect.stringContaining("(ECONNREFUSED)"), mayPass: true });
});
