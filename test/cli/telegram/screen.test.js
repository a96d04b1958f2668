import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { png } from "../../support/images.js";
import { signal } from "../../support/processes.js";
import { writeSettings } from "../../support/pushes.js";
import { ROOT } from "../../support/scratch.js";
import { attachScreen, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { closedWith, openChat, openStep } from "./open-chat.js";

const INTERVIEW = JSON.parse(readFileSync(join(ROOT, "test/fixtures/interview.json"), "utf8"));
const SAMPLE = JSON.parse(readFileSync(join(ROOT, "test/fixtures/telegram-messages-v1/messages.json"), "utf8"));
const storeSample = (scratch, more) => scratch.write("state/telegram/messages.json", { ...SAMPLE, ...more });
const yesOrNo = (question, more) => ({ tab: "Go", question, options: ["Yes", "No"], ...more });
const answerTo = (person, { id }) => person.sees((message) => message.replyTo === id).then(({ text }) => text);
const withButtons = (person) => person.messages.filter(({ labels }) => labels.length > 0);
const rung = (person) => person.messages.filter(({ isSilent }) => !isSilent);

/** Picks this option in a lone question's message, and gives the message with Submit. */
async function choose(person, label, message) {
  await person.tap(label, message);
  return openStep(person, "Send this answer?", message);
}

describe.runIf(process.platform === "linux")("the chat as a screen", () => {
  test("takes an interview by taps, text and photos, through a kill, and sends it only on Submit", async () => {
    const { scratch, api, person, ask, acknowledge, killService, startService, threadsPath } = await openChat();
    const asked = ask(INTERVIEW, { key: "plan", background: "I have read the schema." });
    const first = await openStep(person, "[1/6]");
    expect(person.messages[0].text).toMatch(/^pi \(\/srv\/shop\) asks: .*I have read the schema\..*CREATE TRIGGER/s);
    const [once, twice] = [await person.tap("Expand/contract", first), await person.tap("Dual-write", first)];
    expect([await once.answered(), await twice.answered()]).toEqual(["", expect.stringContaining("out of date")]);
    await closedWith(person, first, "→ 1. Expand/contract with a trigger ★");
    api.repeat(once.update);

    const second = await openStep(person, "[2/6]");
    const loose = person.write("Nights only");
    expect(await answerTo(person, loose)).toContain("send it as a reply");
    const edit = person.edit(loose, "As fast as possible");
    await person.sees((message) => message.replyTo === edit.id && message.text.includes("An edit changes no answer"));
    expect(await answerTo(person, person.reply(first, "late"))).toContain("That was not used");
    person.reply(second, "/slowly, please");

    // The phone shows none of these taps before the next is made, and one of them is a double tap.
    const third = await openStep(person, "[3/6]");
    await person.tap("Checksum", third);
    await person.sees(({ id, labels }) => id === third.id && labels.includes("[x] 2. Checksum sampling"));
    await killService(third);
    for (const label of ["Row-count", "Shadow", "Shadow", "Done"]) await person.tap(label, third);
    api.ageTaps();
    await startService();
    await closedWith(person, third, "→ 1. Row-count parity, 2. Checksum sampling, 3. Shadow reads");

    await person.tap("Type something.", await openStep(person, "[4/6]"));
    person.reply(await openStep(person, "Reply to this message with your text."), "そのまま");
    const fifth = await openStep(person, "[5/6]");
    person.sendPhoto({ replyTo: fifth, bytes: png(3, 3), caption: "Like this" });
    const { id: secondPhoto } = person.sendPhoto({ replyTo: fifth, bytes: png(4, 4) });
    const sixth = await openStep(person, "[6/6]", { id: secondPhoto + 1 });
    const junk = person.sendPhoto({ replyTo: sixth, bytes: Buffer.from("junk"), asFile: "scan.png" });
    expect(await answerTo(person, junk)).toMatch(/^That photo was not used\. scan\.png is not a PNG/);
    await person.tap("Skip", sixth);

    const review = await openStep(person, "Review your answers");
    for (const part of ["Expand/contract", "/slowly, please", "そのまま", "Like this", `photo-${secondPhoto}`])
      expect(review.text).toContain(part);
    await person.tap("Submit", review);
    const { answers, answeredOn } = (await asked).details;
    const given = answers.map(({ options, custom, images }) => [
      options.map(({ number }) => number),
      custom,
      images?.length,
    ]);
    expect([answeredOn, ...given]).toEqual([
      "Telegram",
      [[1], undefined, undefined],
      [[], "/slowly, please", undefined],
      [[1, 2, 3], undefined, undefined],
      [[], "そのまま", undefined],
      [[], "Like this", 2],
      [[], undefined, undefined],
    ]);
    await closedWith(person, review, "Your answers are on their way.");
    await acknowledge("plan");
    expect((await closedWith(person, review, "✓ Sent.")).text).toContain("Like this");
    expect(await (await person.tap("Submit", review)).answered()).toContain("no longer waits");

    expect([rung(person), withButtons(person)]).toEqual([[person.messages[0]], []]);
    expect(person.messages.filter(({ text }) => text.includes("[3/6]")).length).toBe(1);
    expect(existsSync(join(scratch.stateDir, "telegram/photos"))).toBe(false);
    expect(statSync(threadsPath).mode & 0o777).toBe(0o600);
    expect(readFileSync(threadsPath, "utf8")).not.toMatch(/tenant|slowly|shop/);
  });

  test("says how each question ended, also while the service was down, and serves one that is asked again", async () => {
    const { host, person, ask, acknowledge, killService, startService } = await openChat();
    const deploy = ask(yesOrNo("Deploy?"), { key: "deploy" });
    const withdrawal = new AbortController();
    ask(yesOrNo("Merge?"), { key: "merge", signal: withdrawal.signal });
    const [first, merge] = [await openStep(person, "Deploy?"), await openStep(person, "Merge?")];
    const stale = await choose(person, "Yes", merge);
    withdrawal.abort();
    await closedWith(person, stale, "The question was withdrawn.");
    const again = ask(yesOrNo("Merge?"), { key: "merge", takesLateAnswer: true });
    const back = await openStep(person, "Merge?", stale);
    expect(await (await person.tap("Submit", stale)).answered()).toContain("out of date");

    await killService(back);
    await host.waitForView((view) => JSON.stringify(view).includes("Deploy?"));
    await host.send("confirm");
    await deploy;
    await acknowledge("deploy");
    await person.tap("No", first);
    await startService();
    expect((await closedWith(person, first, "The question was answered in desk.")).text).toContain("Deploy?");

    await person.tap("Later", back);
    await closedWith(person, back, "Send /list to bring it back.");
    person.write("/list");
    const list = await openStep(person, "for later");
    await person.tap("Merge?", list);
    const third = await openStep(person, "Merge?", list);
    await person.tap("Decline", third);
    const confirmation = await openStep(person, "Decline to answer?");
    await person.tap("Submit", confirmation);
    expect((await again).details.ending).toBe("declined");
    await closedWith(person, confirmation, "Declined. You agreed to nothing.");

    ask({ questions: [yesOrNo("Restart?")], timeoutSeconds: 1 });
    await openStep(person, "Restart?");
    await host.send({ kind: "collapse", collapsed: false });
    await person.sees(/Restart\?.*The question timed out\.$/s);
    expect(rung(person).length).toBe(3);
  });

  test("refuses a Submit whose answers were changed elsewhere, pages options, and puts long text in a file", async () => {
    const { api, host, person, ask, killService, startService, threadsPath } = await openChat();
    const hosts = Array.from({ length: 150 }, (_, at) => `host-${at + 1}`);
    const context = `${"All of this matters. ".repeat(1000)}The end.`;
    const asked = ask({ questions: [{ question: "Where?", context, options: hosts }, yesOrNo("Now?")] });
    const where = await openStep(person, "Where?");
    expect(person.messages.find(({ document }) => document).document.text).toMatch(/The end\..*150\. host-150/s);
    await person.tap("21–40 of 150", where);
    await person.tap("host-33", await person.sees(({ id, labels }) => id === where.id && labels[0] === "21. host-21"));

    // As if the kill had come before the message was noted.
    const unnoted = await openStep(person, "Now?");
    await killService(unnoted);
    rmSync(threadsPath);
    await person.tap("Yes", unnoted);
    await startService();
    const review = await openStep(person, "Review your answers");
    expect(review.text).toContain("33. host-33");

    await host.send("select");
    expect(await (await person.tap("Submit", review)).answered()).toContain("has changed");
    const changed = await openStep(person, "Review your answers", review);
    expect(changed.text).toContain("1. host-1\n");
    await person.tap("Submit", changed);
    expect((await asked).result.answers[0].answer).toBe("host-1");
    await closedWith(person, changed, "✓ Sent.");
    expect([api.badRequests, withButtons(person)]).toEqual([[], []]);
  });

  test("sends only a notice of what is withheld, and takes back what the settings come to withhold", async () => {
    const { scratch, api, person, ask } = await openChat();
    ask({ question: "Which password for prod?", secret: true });
    ask(undefined, { key: "rm", agentWait: { kind: "approval", tool: "Bash", parts: [{ text: "rm -rf build" }] } });
    const notice = await person.sees("It asks for a secret");
    await person.sees("not set up for approvals");
    expect(await answerTo(person, person.reply(notice, "hunter2"))).toMatch(
      /^A secret can.t be answered here.*delete that message/,
    );
    expect(withButtons(person)).toEqual([]);
    expect(JSON.stringify(api.calls)).not.toMatch(/password|rm -rf/);

    ask(yesOrNo("Deploy?"));
    const deploy = await openStep(person, "Deploy?");
    writeSettings(scratch, { notify: { text: false } });
    await person.tap("Yes", deploy);
    expect((await closedWith(person, deploy, "Answer it on your computer.")).text).not.toContain("Deploy?");
    writeSettings(scratch, {});
    ask(yesOrNo("Merge?"));
    const back = await openStep(person, "Deploy?", deploy);
    writeSettings(scratch, { share: false });
    await person.tap("Yes", back);
    expect((await closedWith(person, back, "no longer waits here.")).text).not.toContain("Deploy?");
    await until(() => withButtons(person).length === 0);
  });

  test("goes on past a frozen sidecar, follows a question through a crash, and says what was not delivered", async () => {
    const { scratch, api, host, person, ask } = await openChat({ startHost: startSidecar, prepare: storeSample });
    const other = await startSidecar({ scratch });
    ask(yesOrNo("Frozen?"), { key: "frozen" });
    const frozen = await openStep(person, "Frozen?");
    signal(host.pid, "SIGSTOP");
    const tap = await person.tap("Yes", frozen);
    ask(yesOrNo("Healthy?"), { key: "healthy" }, other);
    const healthy = await openStep(person, "Healthy?");
    expect(await tap.answered()).toContain("does not reply");
    const review = await choose(person, "Yes", healthy);
    await person.tap("Submit", review);
    await closedWith(person, review, "on their way.");
    await other.request("shutdown");
    await person.sees(({ id, text }) => id === review.id && text.includes("Not delivered"));

    const next = await startSidecar({ scratch });
    host.kill("SIGKILL");
    await host.exited;
    await person.tap("No", frozen);
    const resumed = ask(yesOrNo("Frozen?"), { key: "frozen" }, next);
    await person.tap("Submit", await openStep(person, "2. No", review));
    expect((await resumed).result.answers[0].answer).toBe("No");
    expect(rung(person).length).toBe(2);

    // By now the two questions that waited in the stored sample have had their time to come back.
    const edits = () => api.callsOf("editMessageText").filter(({ params }) => params.text.includes("no longer waits"));
    await until(() => edits().length === 2);
    expect(
      edits()
        .map(({ params }) => params.message_id)
        .sort(),
    ).toEqual([23, 24]);
  });

  test("catches up after a time with no network, and leaves out what has ended meanwhile", async () => {
    const { api, host, person, ask } = await openChat();
    ask(yesOrNo("Rebase?"), { key: "rebase", takesLateAnswer: true });
    const rebase = await openStep(person, "Rebase?");
    await host.send({ kind: "later", confirmed: true });
    const kept = await person.sees("Left for later. You can still answer it here.");
    expect(kept.id).toBe(rebase.id);

    api.goOffline();
    await person.tap("Yes", kept);
    const watcher = await attachScreen(host, { takesPushes: true });
    const arePushed = (count) =>
      until(async () => (await watcher.waiting()).filter((row) => row.pushed).length === count);
    ask(yesOrNo("Deploy?"));
    await arePushed(2);
    const withdrawal = new AbortController();
    ask(yesOrNo("Merge?"), { signal: withdrawal.signal });
    await arePushed(3);
    ask(yesOrNo("Restart?"));
    await arePushed(4);
    withdrawal.abort();
    await arePushed(3);
    api.goOnline();
    await Promise.all(["Deploy?", "Restart?", "Your answer: 1. Yes"].map((text) => openStep(person, text)));
    expect(person.messages.length).toBe(4);
  });

  test("answers its commands, lists a question before its push, and forgets another chat's messages", async () => {
    const { api, person, host, ask, threadsPath } = await openChat({
      prepare: (scratch) => storeSample(scratch, { chatId: 7 }),
    });
    expect(await answerTo(person, person.write("/help"))).toContain("Only Submit sends");
    person.write("/list");
    await person.sees("Nobody is waiting");
    ask(yesOrNo("Deploy?"), { pushesAtOnce: false });
    await host.waitForView();
    const list = await until(async () => {
      const asked = person.write("/list");
      const reply = await person.sees(({ id }) => id > asked.id);
      return reply.labels.length > 0 && reply;
    });
    expect(list.text).toBe("1. pi (shop) · 0/1 · just now\nDeploy?");
    await person.tap("Deploy?", list);
    await openStep(person, "asks: Deploy?");
    expect([rung(person), api.badRequests]).toEqual([[], []]);
    await until(() => JSON.parse(readFileSync(threadsPath, "utf8")).threads.length === 1);
  });

  test("lists by the settings as they are now, which a running agent has not read yet", async () => {
    const { scratch, person, ask } = await openChat();
    ask(yesOrNo("Deploy?"), { omit: ["custom"] });
    const deploy = await openStep(person, "Deploy?");
    ask(yesOrNo("Rotate hunter2?"), { pushesAtOnce: false });
    // A question that takes no words of the person's own is answered by an option's name.
    person.reply(deploy, "yes");
    await openStep(person, "Your answer: 1. Yes");
    async function listedUnder(settings) {
      writeSettings(scratch, settings);
      const asked = person.write("/list");
      return (await person.sees(({ id, text }) => id > asked.id && /^(1\. |Nobody)/.test(text))).text;
    }
    expect(await listedUnder({ notify: { text: false } })).not.toMatch(/Deploy|hunter2/);
    expect(await listedUnder({})).toContain("Rotate hunter2?");
    expect(await listedUnder({ share: false })).toBe("Nobody is waiting for you.");
  });
});
