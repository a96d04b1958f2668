import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { INTERVIEW } from "../../support/calls.js";
import { fuzz } from "../../support/fuzz.js";
import { journalFiles, journalFolder } from "../../support/journal.js";
import { remove } from "../../support/remove.js";
import { serveHere } from "../../support/sidecar.js";

const small = fc.integer({ min: 0, max: 3 });
const intent = fc.oneof(
  fc
    .constantFrom("select", "note", "message", "leave", "filter", "clear", "explain", "later")
    .map((kind) => ({ kind })),
  fc.record({ kind: fc.constant("focus"), row: small }),
  fc.record({ kind: fc.constant("goTo"), page: small }),
  fc.record({ kind: fc.constantFrom("draft", "save"), text: fc.string({ unit: "binary", maxLength: 12 }) }),
);

/** Opens the questionnaire, lets `act` use it, then withdraws it. */
async function visit(host, act) {
  const withdrawal = new AbortController();
  const asked = host.ask(INTERVIEW, { key: "k", signal: withdrawal.signal });
  await host.request("ping");
  try {
    if (host.view) await act();
  } finally {
    withdrawal.abort();
  }
  return asked;
}

async function play(host, intents) {
  for (const each of intents) await host.send({ editor: host.view.editor?.id ?? 0, ...each });
}

test("whatever was done to a questionnaire, the journal gives back the same view and the same answers", async () => {
  const host = await serveHere();
  await fc.assert(
    fc.asyncProperty(fc.array(intent, { maxLength: 20, size: "max" }), async (intents) => {
      remove(journalFolder(host.scratch), { force: true });
      const views = [];
      // A view does not echo the open editor's draft, so it is opened afresh for the comparison.
      const look = async () => {
        await host.request("configure", { presenter: { presents: "view" } });
        views.push({ ...host.view, notice: undefined });
      };
      const first = await visit(host, () => play(host, intents).then(look));
      const second = await visit(host, look);
      expect(views[1]).toEqual(views[0]);
      expect(second.details).toEqual(first.details);
    }),
    fuzz(40),
  );
  expect(host.notifications("warning")).toEqual([]);
});

const pathsIn = (value) =>
  Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((path) => [key, ...path]),
  ]);

function withValue(json, path, value) {
  const root = JSON.parse(json);
  path.slice(0, -1).reduce((node, key) => node[key], root)[path.at(-1)] = value;
  return Buffer.from(JSON.stringify(root));
}

test("however its file is damaged, the question is asked and can be used, and nothing answers it", async () => {
  const host = await serveHere({ explains: true, handlers: { explain: () => ({ text: "Because." }) } });
  const save = (text) => ({ kind: "save", text });
  const work = ["note", save("a note"), "explain", save("why"), "message", save("hello"), { kind: "goTo", page: 1 }];
  const intents = [...work, { kind: "draft", text: "half" }].map((each) => (each.kind ? each : { kind: each }));
  await visit(host, () => play(host, intents));
  const [file] = journalFiles(host.scratch);
  const json = readFileSync(file, "utf8");

  const place = fc.nat(json.length - 1);
  const value = fc.oneof(
    fc.integer({ min: -1, max: 6 }),
    fc.constantFrom(undefined, [], {}, "", 2 ** 40),
    fc.jsonValue(),
  );
  const damage = fc.oneof(
    place.map((length) => Buffer.from(json.slice(0, length))),
    fc.tuple(place, fc.nat(255)).map(([at, byte]) => Buffer.from(json).fill(byte, at, at + 1)),
    {
      weight: 4,
      arbitrary: fc.tuple(fc.constantFrom(...pathsIn(JSON.parse(json))), value).map((each) => withValue(json, ...each)),
    },
  );
  await fc.assert(
    fc.asyncProperty(damage, fc.array(intent, { maxLength: 6 }), async (bytes, later) => {
      writeFileSync(file, bytes);
      const { details } = await visit(host, () => play(host, later));
      expect(details).toMatchObject({ ending: "interrupted", questions: [{ tab: "layout" }, { tab: "name" }] });
    }),
    fuzz(150),
  );
});
