import { expect, test } from "vitest";
import { waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { serveHere, startSidecar } from "../../support/sidecar.js";
import { listed } from "../later/pending.js";

const DEPLOY = { question: "Deploy **now**?", options: ["Yes", "No"] };
const shownAs = { name: "builder", cwd: "/srv/shop/" };
const UNNAMED = { title: "An agent asks", body: "A question waits for you." };

test.each([
  ["name the asker and the question", {}, DEPLOY, {}, { title: "builder (shop) asks", body: "Deploy now?" }],
  [
    "count the rest",
    {},
    { questions: [DEPLOY, { question: "Why?", type: "text" }] },
    {},
    { title: "builder (shop) asks", body: "Deploy now? (and 1 more)" },
  ],
  ["name nothing with text off", { notify: { text: false } }, DEPLOY, {}, UNNAMED],
  ["name nothing of a secret question", {}, { question: "The root password?", secret: true }, {}, UNNAMED],
  [
    "call no script an agent",
    { notify: { text: false } },
    DEPLOY,
    { readByModel: false },
    { ...UNNAMED, title: "A script asks" },
  ],
  ["are absent with sharing off", { share: false }, DEPLOY, {}, undefined],
  ["are absent for what the person opened", {}, DEPLOY, { byPerson: true }, undefined],
  ["are absent for what the person reopened", {}, DEPLOY, { key: "a", reopen: true }, undefined],
])("the words %s, in the list and in `attention`", async (_, settings, call, params, notice) => {
  const scratch = makeScratch();
  scratch.write("home/.config/ask-sidecar/settings.json", settings);
  const host = await serveHere({ scratch });
  host.ask(call, { shownAs, ...params });
  expect((await host.nextNotification("attention")).notification).toEqual(notice);
  expect((await listed(host))[0].notification).toEqual(notice);
});

test("a questionnaire that the person picks, or that is resumed, is no news", async () => {
  const host = await startSidecar();
  host.ask(DEPLOY, { key: "a" });
  const { id } = await host.nextNotification("attention");
  await host.request("waiting/open", { id });
  expect(host.notifications("attention").map(({ notification }) => Boolean(notification))).toEqual([
    true,
    false,
    false,
  ]);

  await waitUntilSaved(host.scratch, "Deploy");
  host.kill("SIGKILL");
  const next = await startSidecar({ scratch: host.scratch });
  next.ask(DEPLOY, { key: "a" });
  expect(await next.nextNotification("attention")).not.toHaveProperty("notification");
});
