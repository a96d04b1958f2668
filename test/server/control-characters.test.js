import { describe, expect, test } from "vitest";
import { pick } from "../support/calls.js";
import { connectToSocket, serveHere } from "../support/sidecar.js";

describe("escape sequences, control characters and direction overrides", () => {
  const NASTY = "\x1b]0;title\x07\x1b[2J\x9b31m\x00\x08\x7f\u202e\u2066";
  const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/u;
  const bad = (name) => `${name}${NASTY}.`;
  const option = (name) => ({
    label: bad(name),
    description: bad("description\r"),
    preview: bad("preview"),
    action: { type: "mode-switch", mode: bad("mode") },
  });
  const question = (name, multiSelect) => ({
    question: bad(name),
    tab: bad(`tab ${name}`),
    context: bad("context"),
    reason: bad("reason"),
    multiSelect,
    options: [{ ...option("first"), recommended: true }, option("second")],
  });
  const CALL = { questions: [question("single", false), question("multi", true)] };
  const origin = { name: bad("scout"), cwd: bad("/folder") };

  const stringsIn = (value) =>
    typeof value === "object" ? Object.values(value ?? {}).flatMap(stringsIn) : [String(value)];
  function expectClean(shown, words) {
    const strings = stringsIn(shown);
    expect(strings.filter((string) => UNSAFE.test(string))).toEqual([]);
    for (const word of words) expect(strings.join("\n")).toContain(word);
  }
  const FIELDS = ["single", "multi", "context", "reason", "first", "description", "preview", "mode", "scout", "folder"];

  test("reach no view, patch or title, and the model gets the text as it was written", async () => {
    const replies = [() => ({ text: bad("explanation") }), () => Promise.reject(new Error(bad("failure")))];
    const host = await serveHere({ explains: true, handlers: { explain: () => replies.shift()() } });
    const asked = (await connectToSocket(host.socket)).ask(CALL, { origin });
    async function type(intent, typed) {
      await host.send(intent);
      await host.send({ kind: "draft", editor: host.view.editor.id, text: bad(typed) });
      await host.save(bad(typed));
    }
    for (const [request, status] of [
      ["why", "done"],
      ["how", "failed"],
    ]) {
      await type("explain", request);
      await host.waitForView(({ rows }) => rows[0].explanation?.status === status);
    }
    await type("note", "remark");
    await host.send("note", "leave");
    await type("filter", "sought");
    await host.send("clearFilter", { kind: "goTo", page: 1 }, { kind: "focus", row: 2 });
    await type("select", "pasted");
    await type("message", "afterword");
    await host.send("confirm", "confirm");
    const sent = ["view/open", "view/patch", "attention"].map((method) => host.notifications(method));
    expectClean(sent, [...FIELDS, "why", "explanation", "failure", "remark", "sought", "pasted", "afterword"]);
    expect((await asked).result).toMatchObject({
      answers: [{ answer: bad("first"), notes: { [bad("first")]: bad("remark") } }, { custom: bad("pasted") }],
      message: bad("afterword"),
    });
  });

  test.each([true, false])("reach no dialog (multiPick: %s)", async (multiPick) => {
    const dialogs = [];
    let turn = 0;
    function select(dialog) {
      dialogs.push(dialog);
      const indices = dialog.items.flatMap(({ label }, index) => (/chat|submit/i.test(label) ? [] : [index]));
      return dialogs.length > 150 ? null : { indices: [indices[(turn++ * 7 + (turn >> 2)) % indices.length]] };
    }
    function input(dialog) {
      dialogs.push(dialog);
      return dialogs.length > 150 ? null : { text: bad("pasted") };
    }
    const handlers = { "dialog/select": select, "dialog/input": input };
    const host = await serveHere({ presents: "dialogs", multiPick, notePrompts: true, handlers });
    await (await connectToSocket(host.socket)).ask(CALL, { origin });
    expectClean(dialogs, [...FIELDS, "pasted"]);
    expect(dialogs.some(({ value }) => value?.includes("pasted"))).toBe(true);
  });

  test("reach no form", async () => {
    let form;
    const handlers = {
      "dialog/form": (params) => {
        form = params;
        throw new Error("Seen.");
      },
    };
    const host = await serveHere({ presents: "form", handlers });
    await expect(host.ask(CALL, { origin })).rejects.toThrow("Seen.");
    expectClean(form, FIELDS);
  });
});

test("an asker that gives no origin is shown by its client's name, cleaned", async () => {
  const host = await serveHere();
  (await connectToSocket(host.socket, { client: { name: "sc\x1b]0;x\x07out" } })).ask(pick());
  expect((await host.waitForView()).asker).toBe("scout");
});
