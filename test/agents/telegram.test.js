// From a scratch home folder to a real agent's answer, with no other screen than a Telegram chat.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { startCommand } from "../cli/command.js";
import { runningService } from "../cli/phone/phone.js";
import { filesHolding } from "../server/waits/agent-waits.js";
import { startBotApi, TOKEN } from "../support/bot-api.js";
import { png } from "../support/images.js";
import { NEW, startPi } from "../support/pi.js";
import { readProc, signal } from "../support/processes.js";
import { writeSettings } from "../support/pushes.js";
import { makeScratch, ROOT } from "../support/scratch.js";
import { until } from "../support/until.js";

const INTERVIEW = JSON.parse(readFileSync(join(ROOT, "test/fixtures/interview.json"), "utf8"));
const SECRET = TOKEN.split(":")[1];
const OWN_ANSWER = "Keep *both* for a week, <b>then</b> decide.\nAsk 佐藤 first.";

it("a pi that was running before `phone telegram` gets an interview's answers, although the service is killed", async () => {
  const [scratch, api] = [makeScratch(), await startBotApi()];
  const { person } = api;
  Object.assign(scratch.env, { DEBUG: "*", ASK_SIDECAR_LOG: join(scratch.root, "trace.log") });
  writeSettings(scratch, { notify: { afterSeconds: 0 } });
  const pi = await startPi(NEW, { scratch, env: { DEBUG: "" } });

  const tokenFile = scratch.write("token.txt", `${TOKEN}\n`);
  const phone = startCommand(scratch, ["phone", "telegram", "--token-file", tokenFile, "--api-root", api.url]);
  person.start(await until(() => /^(.*)\n/.exec(phone.stdout())?.[1], phone.stderr));
  const { code, stdout, stderr } = await phone.exited;
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/^https:\/\/t\.me\/my_asks_bot\?start=[\w-]+\n$/);
  expect(stderr).toMatch(/^Telegram can read what is sent/);
  expect(stderr).not.toContain(SECRET);

  await pi.ask(INTERVIEW);
  const withButton = (label) => person.sees(({ labels }) => labels.some((each) => each.includes(label)));
  const asking = (words) => person.sees(({ text, labels }) => text.includes(words) && labels.length > 0);
  const first = await withButton("Dual-write from the application");
  await api.stranger.tap("Maintenance window", first);
  await person.tap("Dual-write from the application");
  await person.tap("Nights only");
  await person.tap("Row-count parity");
  const checks = await withButton("[x] 1. Row-count parity");

  const { pid } = runningService(scratch);
  signal(pid, "SIGKILL");
  const { update } = await person.tap("Shadow reads", checks);
  api.ageTaps();
  await withButton("[x] 3. Shadow reads");
  expect(runningService(scratch).pid).not.toBe(pid);
  api.repeat(update);
  expect(await (await person.tap("Maintenance window", first)).answered()).toContain("out of date");
  await person.tap("Done");

  await person.tap("現状維持");
  const rollback = await asking("What is the rollback plan");
  person.write("Drop the column");
  person.reply(rollback, OWN_ANSWER);
  person.sendPhoto({ bytes: png(9), caption: "Like this dashboard.", replyTo: await asking("existing migration") });
  const review = await withButton("Submit");
  expect(review.text).toContain(OWN_ANSWER);
  expect(pi.model.requests).toHaveLength(1);
  await person.tap("Submit");

  // pi adds a line about the image, which the scripted model can't see.
  const result = JSON.parse((await pi.model.nextResultText()).split("\n")[0]);
  expect(result).toEqual({
    cancelled: false,
    answers: [
      { tab: "Strategy", answer: "Dual-write from the application" },
      { tab: "Backfill", answer: "Nights only" },
      { tab: "Safety checks", answers: ["Row-count parity", "Shadow reads"] },
      { tab: "文字コード", answer: "現状維持（C.UTF-8）" },
      { tab: "Rollback", custom: OWN_ANSWER },
      { tab: "References", custom: "Like this dashboard.", images: [expect.any(String)] },
    ],
  });
  expect(readFileSync(result.answers[5].images[0])).toEqual(png(9));
  await person.sees("✓ Sent.");
  expect(person.messages.filter(({ labels, hasPreview }) => labels.length > 0 || hasPreview)).toEqual([]);
  expect(api.badRequests.filter(({ refused }) => !/too old|not modified/.test(refused.description))).toEqual([]);
  expect(api.stranger.messages).toEqual([]);

  expect(readFileSync(scratch.env.ASK_SIDECAR_LOG, "utf8")).toContain("waiting/open");
  const holders = filesHolding(scratch.root, SECRET).map((path) => relative(scratch.root, path));
  expect(holders.toSorted()).toEqual(["state/telegram/chat.json", "token.txt"]);
  for (const each of scratch.processes())
    expect(readProc(each, "cmdline") + readProc(each, "environ")).not.toContain(SECRET);
});
