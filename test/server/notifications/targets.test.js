import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { announceWeb, SOON, scratchWith, startPushServer, TOPIC } from "../../support/pushes.js";
import { serveHere, startSidecar } from "../../support/sidecar.js";
import { textSoFar } from "../../support/text-so-far.js";
import { until } from "../../support/until.js";

const DEPLOY = { question: "Deploy $(now)?", options: ["Yes", "No"] };
const script = (source, ...args) => ["sh", "-c", source, "sh", ...args];

async function testOf(scratch) {
  const host = await serveHere({ scratch, presents: "nothing" });
  return (await host.request("notify/test")).targets[0];
}

async function written(path) {
  await until(() => textSoFar(path).endsWith("\n"), path);
  return textSoFar(path);
}

describe("ntfy", () => {
  test("may be under a path, and gets the token from a file under ~ that ends in a line break", async () => {
    const pushes = await startPushServer();
    const scratch = scratchWith({ ntfy: `${pushes.origin}/push/${TOPIC}/`, ntfyTokenFile: "~/token" });
    scratch.write("home/token", "\ufefftk_abc\r\n");
    expect(await testOf(scratch)).toEqual({ name: "ntfy" });
    expect(pushes.all).toMatchObject([{ path: "/push/", topic: TOPIC, authorization: "Bearer tk_abc" }]);
  });

  test("is not followed to another server", async () => {
    const other = await startPushServer();
    const { ntfy } = await startPushServer((response) => response.writeHead(307, { location: other.origin }).end());
    expect((await testOf(scratchWith({ ntfy }))).fault).toContain("HTTP 307. No redirect is followed");
    expect(other.all).toEqual([]);
  });

  test.each([
    ["a token in the place of its file", { ntfyTokenFile: "tk_hunter2" }, "can't be read (ENOENT)"],
    ["a file with more than a token", { ntfyTokenFile: "settings.json" }, "holds no single token"],
    ["a port that can't be", { ntfy: `http://127.0.0.1:99999/${TOPIC}` }, "host or port is not valid"],
    ["a server that hangs up", {}, "can't be reached (ECONNRESET)"],
  ])("with %s names the cause, and no password", async (_, notify, cause) => {
    const { ntfy } = await startPushServer((response) => response.destroy());
    const { fault } = await testOf(scratchWith({ ntfy, ...notify, $schema: "two words" }));
    expect(fault).toContain(cause);
    expect(fault).not.toContain("hunter2");
  });
});

describe("the command", () => {
  const named = { asker: "builder", folder: "/srv/shop", question: DEPLOY.question };

  test.each([
    [true, { title: "builder (shop) asks", body: DEPLOY.question }, named],
    [false, { title: "An agent asks", body: "A question waits for you." }, {}],
  ])("reads the event on stdin, with text %s, and what it prints goes nowhere", async (text, words, names) => {
    const command = script('printf "Content-Length: 1\\r\\n\\r\\n{"; cat > "$1"', "~/a b;$HOME");
    const scratch = scratchWith({ ...SOON, command, text });
    announceWeb(scratch, "https://desk.example.test/");
    const host = await serveHere({ scratch });
    const asked = host.ask(DEPLOY, { shownAs: { name: "builder", cwd: "/srv/shop" } });
    expect(JSON.parse(await written(join(scratch.env.HOME, "a b;$HOME")))).toEqual({
      version: 1,
      event: "waiting",
      ...words,
      url: `https://desk.example.test/#q=${host.id}`,
      questionnaires: [{ id: host.id, askedAt: expect.any(Number), questions: 1, ...names }],
    });
    await host.send("confirm");
    expect([(await asked).details.ending, host.notifications("warning")]).toEqual(["submitted", []]);
  });

  test.each([
    [
      "is a whole line in one item",
      ["echo hunter2"],
      { fault: expect.stringMatching(/^Its program can't be started \(ENOENT\). Give[^2]*$/) },
    ],
    ["has no name", [""], { fault: expect.stringContaining("can't be started") }],
    [
      "fails",
      script("echo No display >&2; exit 3"),
      { fault: expect.stringContaining("code 3"), output: "No display" },
    ],
    ["reads nothing, and leaves a program running", script("sleep 600 &"), {}],
  ])("that %s is reported as such", async (_, command, outcome) => {
    expect(await testOf(scratchWith({ command }))).toEqual({ name: "command", ...outcome });
  });
});

test("targets that hang hold up neither the answer nor the exit, and leave no process", async () => {
  const pushes = await startPushServer(() => {});
  const scratch = scratchWith({ ...SOON, ntfy: pushes.ntfy, command: script('echo > "$1"; sleep 600; true', "~/ran") });
  const host = await startSidecar({ scratch });
  const asked = host.ask(DEPLOY);
  await Promise.all([pushes.next(), written(join(scratch.env.HOME, "ran"))]);
  await host.send("confirm");
  expect((await asked).details.ending).toBe("submitted");
  await host.request("shutdown");
  expect((await host.exited).code).toBe(0);
  expect(host.notifications("warning")).toEqual([]);
  await until(() => scratch.processes().length === 0);
});
