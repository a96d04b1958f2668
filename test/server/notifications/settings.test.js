import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadSharedSettings } from "../../../protocol/settings/shared.ts";
import { makeScratch } from "../../support/scratch.js";

const WAITS = { question: true, reply: true, approval: true, plan: true };
const DEFAULTS = { terminal: true, afterSeconds: 60, text: true };

function load(content) {
  vi.stubEnv("ASK_SIDECAR_CONFIG", makeScratch().write("settings.json", content));
  return loadSharedSettings();
}

test.each([
  [{}, {}],
  [
    { terminal: "off", afterSeconds: " 0.5", ntfy: null },
    { terminal: false, afterSeconds: 0.5 },
  ],
  [{ ntfy: " http://[::1]:8080/push/a_b-c/ " }, { ntfy: "http://[::1]:8080/push/a_b-c/" }],
])("notify: %j is read, and the rest keeps its defaults", (notify, read) => {
  expect(load({ notify })).toEqual({ settings: { share: true, waits: WAITS, notify: { ...DEFAULTS, ...read } } });
});

test.each([
  [{ notify: "https://example.test/hunter2" }, "notify must be an object"],
  [{ ntfy: "https://example.test/hunter2" }, '"ntfy" is not a setting (it goes inside "notify")'],
  [{ notify: { ntfy: "example.test/hunter2" } }, "notify.ntfy must be a topic's URL"],
  [{ notify: { ntfy: "https://hunter2" } }, "notify.ntfy must be a topic's URL"],
  [{ notify: { ntfy: "https://me:hunter2@example.test/a" } }, "with no login"],
  [{ notify: { ntfyToken: "hunter2" } }, '"notify.ntfyToken" is not a setting (there are terminal, afterSeconds,'],
  [{ notify: { "https://example.test/hunter2": true } }, "an address is not a setting"],
  [{ notify: { command: "curl example.test/hunter2" } }, "notify.command must be a list of a program and"],
  [{ notify: { command: [] } }, "notify.command must be a list"],
  [{ notify: { afterSeconds: "soon" } }, "notify.afterSeconds must be a number from 0 to 86400"],
  [{ notify: { afterSeconds: 1e12 } }, "notify.afterSeconds must be a number"],
  ['{"notify": {"ntfy": https://example.test/hunter2}}', "can't be read as JSON: invalid symbol in line 1"],
  ['{\r\n"share": true\r\n"notify": {}}', "can't be read as JSON: comma expected in line 3"],
  ['{"notify": {"text": false},\n"notify": {"ntfy": "https://example.test/hunter2"}}', "a second time in line 2"],
  ['{"notify": {"text": false, "text": true}}', "a second time in line 1"],
  ['{"share": true} {"share": false}', "end of file expected"],
  [{ Share: false }, '"Share" is not a setting (there are share, waits, notify)'],
  [{ text: false }, '"text" is not a setting (it goes inside "notify")'],
  [{ share: "never" }, "share must be true or false"],
  [[], "it must hold one object"],
])("%j turns sharing off, with a warning that holds no password", (content, fault) => {
  const { settings, warning } = load(content);
  expect(settings).toEqual({ share: false, waits: WAITS, notify: DEFAULTS });
  expect(warning).toContain("each question stays on its own screen");
  expect(warning).toContain(fault);
  expect(warning).not.toContain("nter2");
});

test.each([
  '{"share": false,}',
  '// Not at work\n{"share": /* ever */ false} // really',
  '\ufeff{\r\n  // "share": true,\r\n  "share": false,\r\n  "notify": {"text": true,},\r\n}\r\n',
])("comments and trailing commas are read: %j", (content) => {
  expect(load(content)).toEqual({ settings: { share: false, waits: WAITS, notify: DEFAULTS } });
});

test("a file of comments alone has no fault, and the slashes of an address start no comment", () => {
  expect(load('// {"share": false}\n')).toEqual({ settings: { share: true, waits: WAITS, notify: DEFAULTS } });
  expect(load('{"notify": {"ntfy": "https://a.test/b"}} // mine').settings.notify.ntfy).toBe("https://a.test/b");
});

test.each([
  ["a folder", (path) => mkdirSync(path)],
  ["a link that leads nowhere", (path) => symlinkSync(`${path}.moved`, path)],
  ["in an unknown encoding", (path) => writeFileSync(path, Buffer.from('{"share": true} // café', "latin1"))],
])("a file that is %s turns sharing off", (_, make) => {
  const path = join(makeScratch().root, "settings.json");
  make(path);
  vi.stubEnv("ASK_SIDECAR_CONFIG", path);
  expect(loadSharedSettings()).toMatchObject({ settings: { share: false }, warning: expect.stringContaining(path) });
});

test("a file where the config folder would be holds no settings", () => {
  vi.stubEnv("ASK_SIDECAR_CONFIG", join(makeScratch().write("config", ""), "settings.json"));
  expect(loadSharedSettings()).toEqual({ settings: { share: true, waits: WAITS, notify: DEFAULTS } });
});

test("the sound settings beside a faulty one still apply", () => {
  const { settings } = load({ notify: { afterSeconds: -1, command: ["say"] }, share: false });
  expect(settings).toEqual({ share: false, waits: WAITS, notify: { ...DEFAULTS, command: ["say"] } });
});
