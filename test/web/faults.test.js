// Nothing typed is lost, and nothing shows as sent that was not.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { askHeadless } from "../cli/inbox/open-inbox.js";
import { png } from "../support/images.js";
import { waitUntilSaved } from "../support/journal.js";
import { NEW, startPi } from "../support/pi.js";
import { signal } from "../support/processes.js";
import { ROOT } from "../support/scratch.js";
import { until } from "../support/until.js";
import { startWeb } from "../support/web.js";
import { backOnline, DESKTOP, DEVICES, openAsked, openOverLine, openPaired, PHONE } from "./support/browser.js";
import { NAME, SIZE, TOKEN } from "./support/calls.js";

const CALL = { questions: [SIZE, NAME] };
const answered = (custom) => [
  { tab: "Size", answer: "Large" },
  { tab: "Name", custom },
];
const nameBox = (page) => page.card(1).getByLabel("Your answer");

describe.each(DEVICES)("on a $name", (device) => {
  test("a dropped connection in mid-draft loses nothing, and no submit goes out meanwhile", async () => {
    const { scratch, page, agent, line } = await openOverLine(device, CALL);
    await nameBox(page).pressSequentially("Before");
    line.cut();
    await page.sees("Offline");
    await page.keyboard.type(", during");
    await page.hit("radio", "Large");
    await page.getByRole("button", { name: "Submit" }).click();
    await page.sees("Nothing can be sent without a connection");
    await nameBox(page).focus();
    line.mend();
    await page.keyboard.type(" and after", { delay: 150 });
    await waitUntilSaved(scratch, "Before, during and after");
    expect(agent.view.tabs[0].answered).toBe(true);
    await page.hit("button", "Submit");
    expect((await agent.asked).result.answers).toEqual(answered("Before, during and after"));
  });

  test.each(["SIGTERM", "SIGKILL"])(
    "a restart of the server after %s, in mid-draft, loses nothing of a headless asker",
    async (how) => {
      const { scratch, web, page } = await openPaired(device);
      const asker = askHeadless(scratch, CALL);
      await page.pick("Which size?");
      await page.hit("radio", "Large");
      await nameBox(page).pressSequentially("Before");
      web.kill(how);
      await web.exited;
      await page.sees("Offline");
      await page.keyboard.type(" and");
      const restarted = startWeb(scratch, ["--port", `${web.port}`]);
      await page.keyboard.type(" after", { delay: 100 });
      await restarted;
      await waitUntilSaved(scratch, "Before and after");
      await page.hit("button", "Submit");
      expect(JSON.parse((await asker.exited).stdout).answers).toEqual(answered("Before and after"));
      expect(page.faults).toEqual([]);
    },
  );
});

test("a reload keeps a draft, and a closed tab keeps what was typed with no connection", async () => {
  const { page, agent, line } = await openOverLine(PHONE, CALL);
  const ownSize = page.card(0).getByLabel("Your answer");
  await ownSize.pressSequentially("Medium");
  await page.reload();
  await page.sees("“Medium”");
  line.cut();
  await page.sees("Offline");
  await nameBox(page).fill("Typed in a tunnel");
  const [address, next] = [page.url(), await page.context().newPage()];
  await page.close();
  line.mend();
  await next.goto(address);
  await next.getByText("“Typed in a tunnel”").waitFor();
  await next.getByRole("button", { name: "Submit" }).tap();
  expect((await agent.asked).result.answers.map(({ custom }) => custom)).toEqual(["Medium", "Typed in a tunnel"]);
});

test.each([1, 2])("edits that were stored in format %i are sent", async (version) => {
  const { scratch, page, agent } = await openAsked(PHONE, CALL);
  const sample = JSON.parse(readFileSync(join(ROOT, `test/fixtures/unsent-edits-v${version}/edits.json`), "utf8"));
  const { begunAt } = JSON.parse(readFileSync(await waitUntilSaved(scratch, "begunAt"), "utf8")).answers;
  if (version === 2) for (const edit of sample.edits) edit.begunAt = begunAt;
  await page.clock.setFixedTime(sample.savedAt);
  await page.evaluate(
    ([key, text]) => localStorage.setItem(key, text),
    [`ask-sidecar unsent ${agent.id}${version === 2 ? ` ${sample.edits[0].log}` : ""}`, JSON.stringify(sample)],
  );
  await page.reload();
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers).toEqual(answered("Typed in a tunnel"));
});

test("a submit that was lost is neither shown as sent nor repeated, and one whose reply was lost is found", async () => {
  const { page, agent, line } = await openOverLine(PHONE, CALL);
  await page.hit("radio", "Large");
  await page.sees("2. Large");
  line.lose("up", "down");
  await page.hit("button", "Submit");
  // Only the page's own ping finds this out.
  await page.sees("it is not known whether that was sent");
  line.cut();
  line.mend();
  await page.sees("That was not sent");
  expect(agent.notifications("view/close")).toEqual([]);

  line.lose("down");
  await page.hit("button", "Submit");
  expect((await agent.asked).details.ending).toBe("submitted");
  line.cut();
  await page.sees("it is not known whether that was sent");
  line.mend();
  await page.sees("The question was answered in the browser.");
});

test("text that two screens wrote apart is all kept, and a question that ended meanwhile shows what was not sent", async () => {
  const { page, agent, line } = await openOverLine(DESKTOP, CALL);
  line.cut();
  await page.sees("Offline");
  await nameBox(page).fill("From the train");
  await agent.send({ kind: "goTo", page: 1 });
  await agent.save("From the desk");
  line.mend();
  await page.locator(".rival", { hasText: "From the desk" }).waitFor();
  expect(await nameBox(page).inputValue()).toBe("From the train");
  await page.hit("button", "Keep both");
  await until(async () => (await nameBox(page).inputValue()) === "From the desk\nFrom the train");
  await agent.waitForView(({ rows }) => rows[1].text?.includes("train"));

  line.cut();
  await page.sees("Offline");
  await page.getByLabel("Note to assistant").fill("One more thing");
  await agent.send("touch", "confirm");
  line.mend();
  await page.sees("The question was answered in pi.");
  expect(await page.locator(".unsent p").allTextContents()).toEqual(["One more thing"]);

  await page.hit("link", "Back to the list");
  await page.hit(
    "button",
    "Dismiss",
    page.locator(".entry", { hasText: /Which size.*One more thing.*Only this browser/s }),
  );
  await page.sees("Dismissed");
  expect(await page.evaluate("JSON.stringify(localStorage)")).not.toContain("One more thing");
});

test("with no connection, Review follows, the form outlasts Back, and the list marks it", async () => {
  const { page, agent, line } = await openOverLine(PHONE, CALL);
  await page.hit("radio", "Small");
  await page.sees("1. Small");
  line.cut();
  await page.hit("radio", "Large");
  await page.sees("2. Large");
  await page.goBack();
  await page.sees("Not saved yet");
  await page.goForward();
  await nameBox(page).fill("Still here");
  line.mend();
  await backOnline(page);
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers).toEqual(answered("Still here"));
});

test("on a slow line, a submit takes nothing that came after the tap, and an image outlasts Back", async () => {
  const { page, agent, line } = await openOverLine(PHONE, CALL);
  line.stall();
  await page
    .card(1)
    .getByLabel("Image")
    .setInputFiles([5, 6].map((width) => ({ name: `${width}.png`, mimeType: "image/png", buffer: png(width) })));
  await page.goBack();
  await page.sees("Not saved yet");
  line.mend();
  await page.sees("1/2 answered");
  await page.goForward();
  await page.sees("Image: 6.png");
  await backOnline(page);

  line.stall();
  await page.hit("radio", "Small");
  await page.hit("button", "Submit");
  await page.hit("radio", "Large");
  await nameBox(page).fill("Too late");
  line.mend();
  expect((await agent.asked).details.answers).toMatchObject([{ options: [{ label: "Small" }] }, { images: [{}, {}] }]);
  await page.locator(".unsent", { hasText: "Too late" }).waitFor();
});

test("a secret outlasts a dropped connection, and is stored nowhere", async () => {
  const { page, agent, line } = await openOverLine(PHONE, { questions: [SIZE, TOKEN] });
  await nameBox(page).pressSequentially("hunter");
  line.cut();
  await page.sees("Offline");
  await page.keyboard.type("2");
  expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage, document.body.innerText])")).not.toContain(
    "hunter",
  );
  line.mend();
  await backOnline(page);
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers[1].custom).toBe("hunter2");
  await page.sees("Your answers were sent");
  expect(await page.content()).not.toContain("hunter");
});

test("the page stays as it is while pi's sidecar is killed, and the question comes back with `pi -c`", async () => {
  const pi = await startPi(NEW);
  const { page } = await openPaired(DESKTOP, pi.scratch);
  await pi.ask(CALL);
  await page.pick("Which size?");
  await page.hit("radio", "Large");
  const sidecar = await pi.sidecarPid();
  await nameBox(page).pressSequentially("Before");
  signal(sidecar, "SIGKILL");
  await page.keyboard.type(" and after");
  await waitUntilSaved(pi.scratch, "Before and after");

  pi.kill();
  await page.sees("No longer waiting");
  const resumed = await pi.resume();
  await page.sees("“Before and after”");
  await page.hit("button", "Submit");
  await resumed.model.nextRequest(({ messages }) => JSON.stringify(messages).includes("Before and after"));
});

test("a copy of a tab gets a place of its own", async () => {
  const { page, agent } = await openAsked(DESKTOP, CALL);
  // It inherits the session's storage, as a duplicated tab does.
  const [copy] = await Promise.all([page.context().waitForEvent("page"), page.evaluate("void open(location.href)")]);
  await copy.getByRole("radio", { name: "Large" }).click();
  await page.sees("2. Large");
  await nameBox(page).fill("Twins");
  await copy.getByText("“Twins”").waitFor();
  await page.hit("button", "Submit");
  expect((await agent.asked).result.answers).toEqual(answered("Twins"));
});
