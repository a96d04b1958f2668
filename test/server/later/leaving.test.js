// The person leaves a questionnaire for later.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { database, INTERVIEW, picked, text } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { serveHere, startSidecar } from "../../support/sidecar.js";
import { LATE, listed, openListed } from "./pending.js";

async function hostAsked(call, { launch = serveHere, ...options } = {}, params = {}) {
  const host = await launch({ listsPending: true, ...options });
  const asked = host.ask(call, { ...LATE, ...params });
  await host.nextNotification("attention");
  await host.request("ping");
  return Object.assign(host, { asked });
}

describe("in a view", () => {
  test("it takes two steps, sends no answer and keeps them all", async () => {
    const host = await hostAsked(database());
    await host.send({ kind: "focus", row: 0 }, "select");
    const { id } = host;
    const offer = await host.send("later");
    expect(offer.notice).toBe("Enter leaves this for later. Nothing is sent, and all is kept.");
    expect(offer.rows[offer.cursor].actions.confirm).toBe("later");
    expect(offer.actions).not.toHaveProperty("decline");
    expect(host.notifications("ask/pending")).toEqual([]);

    await host.send("confirm");
    const told = await host.nextNotification("ask/pending");
    expect(JSON.parse(told.text).answers).toEqual([]);
    expect(told.details.answers).toEqual([{ tab: "db", kind: "unanswered", source: "user", options: [] }]);
    expect(host.notifications("view/close")).toEqual([{ id, pending: true }]);
    expect(host.notifications("attention").at(-1)).toMatchObject({ active: false, pending: true });
    expect(await listed(host)).toMatchObject([{ id, answered: 1, pending: true }]);

    expect((await openListed(host)).notice).toBeUndefined();
    await host.send("later", "confirm");
    await openListed(host);
    await host.send("confirm");
    expect((await host.asked).result).toEqual(picked("SQLite"));
    expect(host.notifications("ask/pending")).toHaveLength(1);
  });

  test.each(["leave", "decline"])("%s goes back, and declines nothing even after a warning", async (back) => {
    const host = await hostAsked(database());
    const fresh = host.view;
    expect(await host.send("later", back)).toEqual(fresh);
    const chosen = await host.send("select");
    expect(await host.send("decline", "later", back)).toEqual(chosen);
    expect(host.notifications("ask/pending")).toEqual([]);
  });

  test("a move drops the offer, and a key that only the host acts on keeps it", async () => {
    const host = await hostAsked(database());
    expect((await host.send("later", "touch")).notice).toContain("for later");
    await host.send({ kind: "move", by: -1, wrap: true }, "confirm");
    expect((await host.asked).result).toEqual(picked("SQLite"));
  });

  test("an editor's text stays a draft, and going back leaves the editor open", async () => {
    const host = await hostAsked(text());
    await host.draft("half");
    const { editor } = host.view;
    expect((await host.send("later", "leave")).editor).toEqual(editor);
    expect((await host.send("later")).actions.save).toBe("later");
    await host.save("half a thought");
    expect(await listed(host)).toMatchObject([{ answered: 0, pending: true }]);
    expect((await openListed(host)).editor.text).toBe("half a thought");
  });

  test("it says that a secret which is being typed is not kept, and stores none of it", async () => {
    const host = await hostAsked({ question: "Which token?", secret: true });
    expect((await host.send("later")).notice).toContain("but for this secret");
    await host.save("hunter2");
    expect(readFileSync(await waitUntilSaved(host.scratch, '"pending":true'), "utf8")).not.toContain("hunter2");
    expect(await openListed(host)).toMatchObject({ editor: { text: "" }, tabs: [{ answered: false }] });
  });

  test("where it is not offered it says so, and the Enter that follows submits nothing", async () => {
    const host = await hostAsked(database(), { listsPending: false });
    const fresh = host.view;
    expect(fresh.actions).not.toHaveProperty("later");
    expect(await host.send("later")).toEqual({ ...fresh, notice: "This can't be left for later." });
    expect(await host.send("confirm")).toEqual(fresh);
  });
});

describe.each([
  ["a list", database(), { kind: "confirm" }],
  ["an editor", text(), { kind: "save", editor: 1, text: "half" }],
])("keys that are sent again after a crash, in %s,", (_, call, enter) => {
  const KEYS = [{ kind: "touch" }, { kind: "later" }, enter];

  test.each([1, 2, 3].flatMap((saved) => [true, false].map((takesLateAnswer) => ({ saved, takesLateAnswer }))))(
    "submit nothing when the journal has $saved and takesLateAnswer is $takesLateAnswer",
    async ({ saved, takesLateAnswer }) => {
      const first = await hostAsked(call, { launch: startSidecar });
      const { id, scratch } = first;
      const press = (host, intent, at) => host.request("intent", { id, intent, sequence: at + 1 });
      for (const [at, intent] of KEYS.slice(0, saved).entries()) await press(first, intent, at);
      await waitUntilSaved(scratch, `"sequence":${saved}`);
      first.kill();
      await first.exited;

      const host = await hostAsked(call, { scratch, showing: id }, { takesLateAnswer });
      for (const [at, intent] of KEYS.entries()) await press(host, intent, at);
      const [item] = await listed(host);
      expect([item.answered, item.pending]).toEqual([0, takesLateAnswer || undefined]);
      if (enter.text) expect((await openListed(host)).editor.text).toBe("half");
    },
  );
});

describe("in dialogs", () => {
  const labels = ({ items }) => items.map(({ label }) => label);
  const pickLater = (dialog) => dialog.pick(labels(dialog).indexOf("Later"));

  test("the last row of a question and of Review does it at once, and keeps the answers", async () => {
    const host = await hostAsked(INTERVIEW, { presents: "dialogs" });
    (await host.nextDialog()).pick(1);
    (await host.nextDialog()).dismiss();
    const list = await host.nextDialog();
    expect(list.items.at(-1)).toEqual({ label: "Later" });
    pickLater(list);
    expect(JSON.parse((await host.nextNotification("ask/pending")).text).answers).toEqual([]);
    expect(await host.nextNotification("attention")).toMatchObject({ active: false, pending: true });

    await openListed(host);
    (await host.nextDialog()).type("Atlas");
    const review = await host.nextDialog();
    expect(labels(review).at(-1)).toBe("Later");
    pickLater(review);
    await host.nextNotification("attention");
    await host.nextNotification("attention");
    await openListed(host);
    (await host.nextDialog()).pick(0);
    expect((await host.asked).result.answers).toEqual([
      { tab: "layout", answer: "Top bar" },
      { tab: "name", custom: "Atlas" },
    ]);
  });

  test.each([
    ["the host does not list what is pending", { listsPending: false, listsWaiting: true }, {}],
    ["the asker takes no late answer", {}, { takesLateAnswer: false }],
  ])("there is no such row when %s", async (_, options, params) => {
    const host = await hostAsked(database(), { presents: "dialogs", ...options }, params);
    expect(labels(await host.nextDialog()).at(-1)).toBe("Skip");
  });

  test("they say nothing of an offer that a view made before them", async () => {
    const host = await hostAsked(database());
    await host.send("later");
    await host.request("configure", { presenter: { presents: "dialogs", listsPending: true } });
    const dialog = await host.nextDialog();
    expect(dialog.body).not.toContain("later");
    dialog.pick(0);
    expect((await host.asked).result).toEqual(picked("SQLite"));
  });
});
