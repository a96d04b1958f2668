import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../client-pi/settings.ts";
import { makeScratch } from "../support/scratch.js";

const DEFAULTS = {
  toolName: "ask_user",
  bell: true,
  timeouts: true,
  guidance: true,
  collapseKey: "ctrl+\\",
  panel: true,
  notePrompts: true,
};
const load = (content) => loadSettings(makeScratch().write("ask-user.json", content));

test("with no file, or an empty one, the defaults apply and nothing is said", () => {
  expect(loadSettings(join(makeScratch().root, "none.json"))).toEqual({ settings: DEFAULTS });
  for (const text of ["", " \r\n", "\ufeff", "{}", '{"$schema": "x", "bell": null}'])
    expect(load(text), text).toEqual({ settings: DEFAULTS });
});

test.each([
  ["a BOM and CRLF", '\ufeff{\r\n  "bell": false\r\n}\r\n'],
  ["a comment and a trailing comma", '{\n  "bell": false, // at night\n}'],
  ["UTF-16", Buffer.from('\ufeff{"bell": false}', "utf16le")],
  ["a string for false", '{"bell": "false"}'],
  ["capitals and spaces", '{"bell": " False "}'],
  ["off", '{"bell": "off"}'],
  ["zero", '{"bell": 0}'],
])("a file saved with %s is read", (_, content) => {
  expect(load(content)).toEqual({ settings: { ...DEFAULTS, bell: false } });
});

test.each(["alt+q", "F2", "Ctrl+Shift+M", "ctrl+]"])("%s can be the collapse key", (collapseKey) => {
  expect(load({ collapseKey })).toEqual({ settings: { ...DEFAULTS, collapseKey: collapseKey.toLowerCase() } });
});

test.each([
  ['{"bel": false}', '"bel" is not a setting (there are toolName, bell,'],
  ['{"__proto__": {"bell": false}}', '"__proto__" is not a setting'],
  ['{"auto": true}', "use /ask-user auto on"],
  ['{"bell": "quiet"}', 'bell must be true or false, not "quiet"'],
  ['{"toolName": "ask user"}', "toolName must be up to 64 letters"],
  ['{"collapseKey": "q"}', "collapseKey must be a free key"],
  ['{"collapseKey": "ctrl+m"}', 'not "ctrl+m"'],
  ['{"share": false}', "it works only in"],
  ['{"bell": false', "can't be read as JSON"],
  ["[]", "it must hold one object"],
])("%s gives the defaults and a warning that names the file and the fault", (content, fault) => {
  const { settings, warning } = load(content);
  expect(settings).toEqual(DEFAULTS);
  expect(warning).toContain("ask-user.json");
  expect(warning).toContain(fault);
});

test("one warning lists every fault, and the sound settings still apply", () => {
  const { settings, warning } = load({ panel: false, bell: [], guidence: false });
  expect(settings).toEqual({ ...DEFAULTS, panel: false });
  expect(warning).toMatch(/bell must be.*"guidence" is not a setting/);
});
