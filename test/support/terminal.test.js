import { expect, test } from "vitest";
import { Terminal } from "./terminal.js";

test("a wait that fails shows the screen", async () => {
  const terminal = new Terminal(process.execPath, ["-e", "console.log('only this\\x07\\x1b]0;named\\x07')"]);
  await expect(terminal.waitFor("something else")).rejects.toThrow(/has ended.*│only this/s);
  expect(terminal).toMatchObject({ bells: 1, title: "named" });
});

const TWO_FRAMES = ["-e", String.raw`process.stdout.write("\x1b[?2026hnotice \x1b[?2026l\x1b[?2026hlist\x1b[?2026l")`];

test("a lagging terminal shows two frames of one write apart, and `eventually` waits for the second", async () => {
  const terminal = new Terminal(process.execPath, TWO_FRAMES, { lagMs: 1 });
  const seen = new Set();
  terminal.emulator.onWriteParsed(() => seen.add(terminal.screen()));
  await terminal.eventually((screen) => expect(screen).toBe("notice list"));
  expect(seen).toContain("notice");
});

test("while a frame is being drawn, the screen is the one before it, wherever a read ends", async () => {
  const frame = (text) => `\x1b[?2026h\x1b[2J\x1b[H${text}\x1b[?2026l`;
  const terminal = new Terminal("cat");
  for (let cut = 0; cut < frame("next").length; cut++) {
    await terminal.receive(frame(`before ${cut}`) + frame("next").slice(0, cut));
    expect(terminal.screen()).toBe(`before ${cut}`);
    await terminal.receive(frame("next").slice(cut));
    expect(terminal.screen()).toBe("next");
  }
});

test("a check that never passes fails with its own words and the screen", async () => {
  const terminal = new Terminal(process.execPath, TWO_FRAMES);
  const checked = terminal.eventually((screen) => expect(screen).toContain("other"));
  await expect(checked).rejects.toThrow(/to contain 'other'.*│notice list/s);
});

test.each([
  ["at once", 0],
  ["while this process is busy", 300],
])("a program's last output is on the screen when it has exited %s", async (_, busyMs) => {
  const terminal = new Terminal("sh", ["-c", "seq 2000"]);
  terminal.pty.onData(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, busyMs));
  await terminal.exited;
  expect(terminal.scrollback().split("\n")).toEqual(Array.from({ length: 2000 }, (_, at) => `${at + 1}`));
});

const BUSY_READER = `process.stdin.setRawMode(true).on("data", (read) => console.log(JSON.stringify(\`\${read}\`)));
  console.log("ready");
  for (const end = Date.now() + 1500; Date.now() < end; );`;

test.runIf(process.platform === "linux")("a busy program still reads typed text and its Enter apart", async () => {
  const terminal = new Terminal(process.execPath, ["-e", BUSY_READER]);
  await terminal.waitFor("ready");
  terminal.type("me\r");
  expect(await terminal.waitFor("\\r")).toBe('ready\n"me"\n"\\r"');
});
