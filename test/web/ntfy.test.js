import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEPLOY, runCommand } from "../cli/command.js";
import { findNtfy } from "../support/installed-programs.js";
import { startProgram } from "../support/program.js";
import { announceWeb, SOON, TOPIC, writeSettings } from "../support/pushes.js";
import { makeScratch } from "../support/scratch.js";
import { startSidecar } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { freePort } from "./support/network.js";

const WEB = "https://desk.example.test/";

/** A real server. `settings` are lines of its configuration, and `ntfy` runs its command with the same. */
async function startNtfy(scratch, settings = []) {
  const address = `127.0.0.1:${await freePort()}`;
  // Reading back polls faster than it allows by default.
  const lines = [`listen-http: "${address}"`, "visitor-request-limit-burst: 100000", ...settings];
  const NTFY_CONFIG_FILE = scratch.write("server.yml", lines.join("\n"));
  const env = { ...scratch.env, NTFY_CONFIG_FILE, NTFY_PASSWORD: "password" };
  const server = startProgram(findNtfy(), ["serve"], { env });
  await until(
    () => fetch(`http://${address}/v1/health`).catch(() => {}),
    () => `ntfy. It wrote: ${server.stderr()}`,
  );
  const topic = `http://${address}/${TOPIC}`;
  async function messages(token) {
    const reply = await fetch(`${topic}/json?poll=1`, { headers: token && { Authorization: `Bearer ${token}` } });
    return (await reply.text())
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
  const ntfy = (...args) => execFileSync(findNtfy(), args, { env, encoding: "utf8", stdio: "pipe" });
  return { topic, messages, ntfy };
}

test("a real server takes the push for a question, and the longest one for a burst", async () => {
  const scratch = makeScratch();
  const { topic, messages } = await startNtfy(scratch);
  writeSettings(scratch, { notify: { ...SOON, ntfy: topic } });
  announceWeb(scratch, WEB);
  const host = await startSidecar({ scratch });
  host.ask({ ...DEPLOY, question: "Déployer “now”?" }, { shownAs: { name: "büro" } });
  expect(await until(async () => (await messages())[0])).toMatchObject({
    title: "büro (project) asks",
    message: "Déployer “now”?",
    click: `${WEB}#q=${host.id}`,
  });

  const long = "語".repeat(1000);
  for (let count = 0; count < 9; count++)
    host.ask({ ...DEPLOY, question: long }, { shownAs: { name: long, cwd: long } });
  const burst = await until(async () => (await messages())[1]);
  expect(burst).toMatchObject({
    title: "9 questionnaires wait",
    message: expect.stringMatching(/and 4 more$/),
    click: WEB,
  });
  expect(host.notifications("warning")).toEqual([]);
});

test("a server that wants an access token refuses the test without it, and takes it with it", async () => {
  const scratch = makeScratch();
  const access = [`auth-file: "${join(scratch.root, "users.db")}"`, "auth-default-access: deny-all"];
  const { topic, messages, ntfy } = await startNtfy(scratch, access);
  ntfy("user", "add", "--role=admin", "me");
  const [token] = ntfy("token", "add", "me").match(/tk_\w+/);

  writeSettings(scratch, { notify: { ntfy: topic } });
  const refused = await runCommand(scratch, ["doctor", "--notify"]);
  expect(refused.code).toBe(1);
  expect(refused.stdout).toMatch(/Test of ntfy +✗ .*HTTP 403.*notify.ntfyTokenFile/);

  writeSettings(scratch, { notify: { ntfy: topic, ntfyTokenFile: "~/.ntfy-token" } });
  scratch.write("home/.ntfy-token", `${token}\n`);
  const taken = await runCommand(scratch, ["doctor", "--notify"]);
  expect(taken.code).toBe(0);
  expect(await until(async () => (await messages(token))[0])).toMatchObject({ title: "ask-sidecar" });
  expect(refused.stdout + taken.stdout).not.toMatch(new RegExp(`${TOPIC}|${token}`));
});
