import { expect, test, vi } from "vitest";
import { loadSharedSettings } from "../../../protocol/settings/shared.ts";
import { makeScratch } from "../../support/scratch.js";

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
  expect(load({ notify })).toEqual({ settings: { share: true, notify: { ...DEFAULTS, ...read } } });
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
  ['{"notify": {"ntfy": ["https://example.test/hunter2",]}}', "can't be read as JSON: Unexpected token"],
])("%j gives the defaults, and a warning that holds no password", (content, fault) => {
  const { settings, warning } = load(content);
  expect(settings.notify).toEqual(DEFAULTS);
  expect(warning).toContain(fault);
  expect(warning).not.toContain("nter2");
});

test("the sound settings beside a faulty one still apply", () => {
  const { settings } = load({ notify: { afterSeconds: -1, command: ["say"] }, share: false });
  expect(settings).toEqual({ share: false, notify: { ...DEFAULTS, command: ["say"] } });
});
