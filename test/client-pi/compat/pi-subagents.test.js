import { realpathSync } from "node:fs";
import { join } from "node:path";
import { registerSubagentCapabilityCeiling } from "pi-subagents/capability-ceiling";
import { registerRequiredChildExtensions } from "pi-subagents/required-child-extensions";
import { afterEach, describe, expect, test } from "vitest";
import { loadIntoChildren } from "../../../client-pi/compat/pi-subagents.ts";
import { originOf } from "../../../client-pi/transcript/conversation.ts";
import { resolveCurrentSubagentCapabilityCeiling } from "../../../node_modules/pi-subagents/src/runs/shared/capability-ceiling.js";
import { resolveRequiredChildExtensions } from "../../../node_modules/pi-subagents/src/shared/required-child-extensions.js";
import { ROOT } from "../../support/scratch.js";

const REQUIRED = Symbol.for("pi-subagents.required-child-extensions.v1");
const CEILINGS = Symbol.for("pi-subagents.capability-ceiling.v1");
const ENTRY = realpathSync(join(ROOT, "client-pi/ask-sidecar.ts"));

afterEach(() => {
  delete globalThis[REQUIRED];
  delete globalThis[CEILINGS];
});

function start() {
  const session = new AbortController();
  loadIntoChildren(ENTRY, "parent", session.signal);
  return { end: () => session.abort() };
}

const loadedIds = (sessionId = "parent") => resolveRequiredChildExtensions(sessionId).map(({ id }) => id);

/** As a launch does, it reads the bans first. */
function launch(sessionId = "parent") {
  resolveCurrentSubagentCapabilityCeiling(sessionId);
  return loadedIds(sessionId);
}

const limit = (ceiling) => registerSubagentCapabilityCeiling({ sessionId: "parent", source: "policy", ceiling });

describe("the real registries", () => {
  test("load the extension into this session's children, and keep no trace of it afterwards", () => {
    const session = start();
    expect([launch(), launch("another")]).toEqual([["pi-ask-sidecar"], []]);
    session.end();
    expect(launch()).toEqual([]);
    expect(Reflect.ownKeys(globalThis[REQUIRED].bySession)).toEqual([]);
  });

  test("tell a ban on extensions from another limit", () => {
    start();
    limit({ allowedTools: ["read"] });
    expect(launch()).toEqual(["pi-ask-sidecar"]);
    const ban = limit({ denyExtensions: true });
    expect(launch()).toEqual([]);
    ban.dispose();
    expect(launch()).toEqual(["pi-ask-sidecar"]);
  });

  test("still take another's registration, which comes first", () => {
    start();
    registerRequiredChildExtensions({ sessionId: "parent", extensions: [{ id: "policy", path: ENTRY }] });
    expect(launch()).toEqual(["policy"]);
  });
});

describe("when pi-subagents changes", () => {
  const holding = (registration) => new Map([["parent", new Map([[Symbol(), registration]])]]);

  test.each([
    ["has moved", undefined],
    ["is no map", { parent: [] }],
    ["has other keys", new Map([[{ id: "parent" }, new Map()]])],
    ["holds lists", new Map([["parent", [{ denyExtensions: true }]]])],
    ["has no `ceiling`", holding({ denyExtensions: true })],
    ["has another word for a ban", holding({ ceiling: { version: 1, extensions: "deny" } })],
    ["has another version", holding({ ceiling: { version: 2, denyExtensions: false } })],
  ])("nothing is loaded if its registry of bans %s", (_, registry) => {
    start();
    globalThis[CEILINGS] = registry;
    expect(loadedIds()).toEqual([]);
  });

  test.each([
    { version: 2, bySession: new Map() },
    { version: 1, bySession: {} },
  ])("a registry of extensions like %o is left alone", (registry) => {
    globalThis[REQUIRED] = registry;
    start();
    expect(Reflect.ownKeys(registry.bySession)).toEqual([]);
  });

  test("a child whose prompt has no name that we know goes by its session's", () => {
    const ctx = { cwd: "/", getSystemPrompt: () => '<agent id="scout"/>', sessionManager: { getBranch: () => [] } };
    expect(originOf({ getSessionName: () => "Scouting" }, ctx).name).toBe("Scouting");
  });
});
