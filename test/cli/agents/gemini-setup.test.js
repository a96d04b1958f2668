import { expect, it } from "vitest";
import { FILES, makeHome } from "./agent-home.js";

it("puts one hook after the user's own, and takes only that hook out again", async () => {
  const theirs = { hooks: [{ type: "command", command: "notify-send Gemini" }] };
  const before = JSON.stringify({ hooks: { Notification: [theirs], AfterAgent: [theirs] } }, null, 2);
  const home = makeHome({ [FILES.gemini]: before });
  await home.setup("gemini");
  await home.setup("gemini");
  expect(home.json(FILES.gemini).hooks).toEqual({
    Notification: [theirs, { hooks: [expect.objectContaining({ name: "ask-sidecar" })] }],
    AfterAgent: [theirs],
  });
  await home.setup("gemini", "--remove");
  expect(home.read(FILES.gemini)).toBe(before);
});

it.each([
  [{ enabled: false }, true],
  [{ disabled: ["ask-sidecar"] }, true],
  [{ disabled: ["another"] }, false],
])("has doctor say whether hooksConfig %j turns the hook off", async (hooksConfig, isOff) => {
  const home = makeHome({ [FILES.gemini]: { hooksConfig } });
  await home.setup("gemini");
  expect((await home.doctor()).stdout.includes("turns our hook off")).toBe(isOff);
});
