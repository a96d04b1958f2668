import { expect, test } from "vitest";
import { serveHere } from "../support/sidecar.js";

const DEPLOY = {
  question: "Deploy?",
  tab: "go",
  reason: "It is green",
  options: [{ label: "Yes", recommended: true }, "No"],
};
const PARAMS = { key: "k", draftsOnly: true };

test("an undelivered answer must be submitted again: neither auto mode nor a time-out sends it", async () => {
  const host = await serveHere();
  const lost = host.ask(DEPLOY, PARAMS);
  await host.send({ kind: "focus", row: 1 }, "confirm");
  await lost;
  await host.request("configure", { auto: true });
  const asked = host.ask({ ...DEPLOY, timeoutSeconds: 600 }, PARAMS);
  const view = await Promise.race([asked, host.waitForView()]);
  expect(view.rows[1].selected).toBe(true);
  expect(view.countdown).toBeUndefined();
  await host.send("confirm");
  expect((await asked).result.answers).toEqual([{ tab: "go", answer: "No" }]);

  await host.request("ask/ack", { key: "k" });
  await expect(host.ask(DEPLOY, PARAMS)).rejects.toMatchObject({ code: -32602, data: { problems: [{ path: "key" }] } });
});

test("an undelivered decline leaves nothing, so the call is a new one", async () => {
  const host = await serveHere();
  const lost = host.ask(DEPLOY, PARAMS);
  await host.send("decline");
  expect((await lost).details.ending).toBe("declined");
  await host.request("configure", { auto: true });
  expect((await host.ask(DEPLOY, PARAMS)).details.ending).toBe("auto");
});
