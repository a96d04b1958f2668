import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readSince } from "../../cli/history/since.ts";
import { amend, answerText, finish } from "../server/journal/past.js";
import { database, INTERVIEW, text } from "../support/calls.js";
import { journalFolder, waitUntilSaved } from "../support/journal.js";
import { makeScratch, ROOT } from "../support/scratch.js";
import { serveHere, startSidecar } from "../support/sidecar.js";
import { inShell, runCommand } from "./command.js";

/** The reader of GitHub-flavoured Markdown that pi's own library brings. */
const { marked } = createRequire(join(ROOT, "node_modules/pi-tui-standalone/package.json"))("marked");

const history = (scratch, ...args) => runCommand(scratch, ["history", ...args], { env: { TZ: "UTC" } });

test("prints who asked, when, and each answer with its notes, as Markdown or as JSON", async () => {
  const host = await serveHere({ scratch: makeScratch({ asInstalled: true }) });
  await answerText(host, "Another?", "other");
  const act = async () => {
    await host.send("note");
    await host.save("keep it slim");
    await host.send("confirm");
    await host.save("Finder\n  or Seeker");
    await host.send("message");
    await host.save("ask @sam, too");
    await host.send("confirm");
  };
  const origin = { name: "scout", cwd: "/srv/shop" };
  const { details } = await finish(host, { ...INTERVIEW, title: "The **new** `search`" }, act, { origin });
  const askedAt = Date.UTC(2026, 2, 4, 5, 6);
  await amend(host.scratch, "filters", { askedAt, answeredOn: "Neovim" });

  expect(await history(host.scratch, "SLIM", "finder")).toMatchObject({
    code: 0,
    stderr: "",
    stdout: `### 2026-03-04 05:06 UTC · The new \`search\`

Asked by scout from \`/srv/shop\`. Answered in Neovim.

**Where do the filters go?**

- Answer: 1. Sidebar
- Note: keep it slim

**What is it called?**

- Answer:
  \`\`\`
  “Finder
    or Seeker”
  \`\`\`

**To the assistant**

- Note: ask \`@sam\`, too
`,
  });
  expect(JSON.parse((await history(host.scratch, "--json", "slim")).stdout)).toEqual([
    { askedAt, asker: origin, details: { ...details, key: undefined, answeredOn: "Neovim" } },
  ]);
});

test("marks what no person chose", async () => {
  const host = await serveHere();
  const timed = { questions: [...database().questions, ...text().questions], timeoutSeconds: 0.05 };
  await host.ask(timed, { key: "timed" });
  await finish(host, INTERVIEW, () => host.send("confirm", "leave", "decline", "decline"));
  await finish(host, INTERVIEW, () => host.send("confirm", "leave", { kind: "goTo", page: 2 }, "confirm"));
  await host.request("configure", { auto: true });
  await host.ask(database(), { key: "auto" });
  await waitUntilSaved(host.scratch, '"ending":"auto"');
  const sections = (await history(host.scratch)).stdout.split(/^### .*\n\n/m).slice(1);
  expect(sections.map((section) => section.match(/^- .*|\S+ in test\.$|\*Timed out\*\.$/gm))).toEqual([
    ["- *Auto mode, so no person chose.* Default: 2. Postgres"],
    ["Answered in test.", "- Answer: 1. Sidebar", "- *Skipped.*"],
    ["*Declined* in test.", "- Answer: 1. Sidebar", "- *Not answered.*"],
    ["*Timed out*.", "- *Timed out, so no person chose.* Default: 2. Postgres", "- *Timed out, so no person chose.*"],
  ]);
});

const MARKUP = [
  "# heading #",
  "<img src=x> <!-- <https://a.example>",
  "![i](https://a.example/i.png) [l](x) [^1] www.a.example",
  "@octocat (@org/team), a@b.example &#64;octocat &commat;octocat \\@octocat",
  "Fixes #12, GH-12 and org/repo#12",
  "*a* __b__ ~~c~~ $x$ :tada: \\",
  "` @odd",
  "`a``b` @c `` `d`@e \\`@f`",
  "\x1b[31m\x1b]0;title\x07\x9b1m\u202e\x00",
];
const BLOCKS = "first\n```\n# heading\n````\n===\n- [x] done\n\n> [!NOTE]\n| a |\n|-|\r<b>\u2028@octocat";

test("markup in any text stays text", async () => {
  const host = await serveHere();
  const texts = [...MARKUP.map((markup) => `${markup} end`), `end ${MARKUP[0]}`, BLOCKS];
  for (const each of texts) {
    const call = { title: each, questions: [{ question: each, options: [each, "No"] }, ...text().questions] };
    const act = async () => {
      await host.send("note");
      await host.save(each);
      await host.send("confirm");
      await host.save(each);
      await host.send("confirm");
    };
    await finish(host, call, act, { origin: { name: each, cwd: each } });
  }
  const { stdout } = await history(host.scratch);
  const html = marked.parse(stdout, { gfm: true });
  const prose = html.replace(/<code>[^<]*<\/code>/g, "");
  const count = (tag) => html.split(`<${tag}>`).length - 1;
  expect(new Set(prose.match(/(?<=<)[^/][^>]*/g))).toEqual(new Set(["h3", "p", "strong", "ul", "li", "pre"]));
  expect(["h3", "strong", "li"].map(count)).toEqual([1, 2, 3].map((each) => each * texts.length));
  expect(prose.replace(/&(#39|quot);/g, "")).not.toMatch(/@|#\d|GH-|\$|:tada:|&commat|\[\^|example/);
  expect(stdout).toContain("- Note: Fixes `#12`, `GH-12` and `org/repo#12` end\n");
  for (const printed of [stdout, (await history(host.scratch, "--json")).stdout]) {
    expect(printed.replaceAll("\n", "")).not.toMatch(/[\p{Control}\p{Bidi_Control}\u2028]/u);
  }
});

test("says on stderr that nothing is saved, or that nothing matches, and succeeds", async () => {
  const scratch = makeScratch();
  const stderr = "ask-sidecar: No past questions are saved.\n";
  expect(await history(scratch)).toMatchObject({ code: 0, stdout: "", stderr });
  await answerText(await serveHere({ scratch }), "Name?", "Finder");
  expect(await history(scratch, "name", "seeker", "--json")).toMatchObject({
    code: 0,
    stdout: "[]\n",
    stderr: "ask-sidecar: No past question or answer has all of those words.\n",
  });
});

test("prints more than a frame holds, and stops quietly when its reader leaves", async () => {
  const host = await serveHere();
  const { scratch } = host;
  await answerText(host, "Long?", "long".repeat(250_000));
  const entry = readFileSync(await waitUntilSaved(scratch, "Long?"), "utf8");
  for (let copy = 1; copy < 6; copy++) {
    scratch.write(join(journalFolder(scratch), `${`${copy}`.padStart(32, "0")}.json`), entry);
  }
  expect(JSON.parse((await history(scratch, "--json")).stdout)).toHaveLength(6);
  const shell = inShell(scratch, '{ ask_sidecar history; echo "exit $?" >&2; } | head -n 1; sleep 60');
  expect((await shell.waitFor(/exit \d/)).trim()).toMatch(/^### .*\nexit 0$/);
});

test("lists what was missed with its text, narrows it by folder and time, and dismisses it", async () => {
  const host = await startSidecar();
  const { scratch } = host;
  const draft = "Fix @sam's *bug*\n\n  ```\n\tin #12";
  await answerText(host, "Taken?", "yes", { key: undefined });
  const withdrawal = new AbortController();
  const origin = { name: "scout", cwd: join(scratch.cwd, "api") };
  const params = { key: "k", origin, howToGoOn: "Run `scout -c` there.", signal: withdrawal.signal };
  const withdrawn = host.ask(text("Commit message?"), params);
  await host.waitForView();
  await host.draft(draft);
  withdrawal.abort();
  await withdrawn.catch(() => {});
  await answerText(host, "Which tag?", "v2", { origin: { name: "release", cwd: `${scratch.cwd}-other` } });
  host.kill("SIGKILL");
  await host.exited;
  const old = Date.now() - 3 * 24 * 3600 * 1000;
  await amend(scratch, "Which tag?", { askedAt: old, endedAt: old });

  const missed = async (...args) => JSON.parse((await history(scratch, "--missed", "--json", ...args)).stdout);
  const [first, second, ...others] = await missed();
  expect([first, second, others]).toMatchObject([
    { asker: origin, missed: { cause: "withdrawn" }, unsent: [{ text: draft }] },
    { missed: { cause: "notTaken" } },
    [],
  ]);
  const { stdout } = await history(scratch, "--missed", "commit");
  expect(stdout).toContain(`from \`${origin.cwd}\``);
  expect(stdout).toContain(`\`${first.id.slice(0, 8)}\`. ${first.missed.why} Run \`scout -c\` there.`);
  expect(stdout).toContain(`\n\`\`\`\`\n${draft}\n\`\`\`\`\n`);
  expect(stdout).not.toContain("Which tag?");
  expect(await missed("--since", "2d")).toEqual([first]);

  const wrong = await history(scratch, "--dismiss", first.id, "nothing");
  expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining("No missed question has the id “nothing”") });
  expect((await history(scratch, "--here", "--dismiss", "all")).stdout).toBe("Dismissed 1 missed question.\n");
  expect(await missed()).toEqual([second]);
  await history(scratch, "--dismiss", second.id.slice(0, 4));
  expect(await history(scratch, "--missed")).toMatchObject({
    stdout: "",
    stderr: "ask-sidecar: Nothing was missed.\n",
  });
  const marks = (await history(scratch)).stdout.match(/\*\*.*\?\*\*|Its asker did not take the answer/g);
  expect(marks).toEqual(["**Taken?**", "Its asker did not take the answer", "**Which tag?**"]);
});

test("--since reads an age, a day or a time, and names those when it can't", () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("TZ", "Europe/Berlin");
  const since = (value) => new Date(readSince(value, Date.parse("2026-03-30T10:00Z"))).toISOString().slice(0, 16);
  const expected = {
    "90m": "2026-03-30T08:30",
    "2h": "2026-03-30T08:00",
    "2 days": "2026-03-28T10:00",
    "1w": "2026-03-23T10:00",
    Today: "2026-03-29T22:00",
    // The clocks changed on this day.
    yesterday: "2026-03-28T23:00",
    "2026-01-30": "2026-01-29T23:00",
    "2026-01-30 14:00": "2026-01-30T13:00",
    "2026-01-30T14:00:00.000Z": "2026-01-30T14:00",
    "2026-01-30T14:00-0500": "2026-01-30T19:00",
  };
  expect(Object.keys(expected).map(since)).toEqual(Object.values(expected));
  for (const bad of ["", "3", "3 months", "-2h", "2026-02-30", "2026-13-01", "2026-01-30T25:00", "1/2/2026"]) {
    expect(() => since(bad), bad).toThrow("Give an age such as 90m");
  }
});

test("a choice that was withdrawn reads as not sent, and a search that finds only that one says where it is", async () => {
  const host = await serveHere();
  const abort = new AbortController();
  const asked = host.ask(database(), { signal: abort.signal });
  await host.send("select");
  abort.abort();
  await asked;
  expect((await runCommand(host.scratch, ["history", "database"])).stderr).toContain("Add --missed");
  expect((await runCommand(host.scratch, ["history", "--missed"])).stdout).toContain(
    "- Chosen, and not sent: 2. Postgres",
  );
});
