// A disk that fails a read of a healthy file.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { spoilDisk } from "../../support/bad-disk.js";
import { INTERVIEW, text } from "../../support/calls.js";
import { journalFiles } from "../../support/journal.js";
import { startSidecar } from "../../support/sidecar.js";
import { send } from "../../support/supervised.js";
import { until } from "../../support/until.js";
import { saved, superviseOn, withdraw } from "./drafts.js";

describe("a healthy file", () => {
  async function unreadableDraft(times) {
    const first = await startSidecar();
    const { scratch } = first;
    await withdraw(first, "precious");
    const [path] = journalFiles(scratch);
    const content = readFileSync(path, "utf8");
    const mend = spoilDisk(scratch, { calls: ["readFile"], code: "EMFILE", times });
    return { host: await startSidecar({ scratch }), scratch, path, content, mend };
  }

  test("whose read fails once gives back its drafts, with no warning", async () => {
    const { host, scratch } = await unreadableDraft(1);
    expect(await withdraw(host)).toBe("precious");
    expect(journalFiles(scratch, ".unreadable")).toEqual([]);
    expect(host.notifications("warning")).toEqual([]);
  });

  test("whose reads keep failing is left as it is, and gives back its drafts once they work", async () => {
    const { host, path, content, mend } = await unreadableDraft();
    expect(await withdraw(host)).toBe("");
    expect(host.notifications("warning")).toEqual([
      { message: expect.stringMatching(`EMFILE.*left as it is: ${path}`) },
    ]);
    expect(readFileSync(path, "utf8")).toBe(content);
    mend();
    expect(await withdraw(host)).toBe("precious");
  });

  test("that was passed over outlasts a decline and the sidecar's exit", async () => {
    const { host, path, content, mend } = await unreadableDraft();
    const asked = host.ask(text(), { key: "k" });
    await host.waitForView();
    mend();
    await host.send("leave", "decline");
    expect((await asked).details.ending).toBe("declined");
    host.kill("SIGTERM");
    await host.exited;
    expect(readFileSync(path, "utf8")).toBe(content);
  });

  test("that was passed over, and is read after a restart, is given no key that was meant for the blank one", async () => {
    const first = await startSidecar();
    const { scratch } = first;
    first.ask(INTERVIEW, { key: "k" });
    await first.send("confirm");
    await first.save("precious");
    await first.request("shutdown");
    await first.exited;
    const mend = spoilDisk(scratch, { calls: ["readFile"], code: "EMFILE" });
    const host = await superviseOn(scratch);
    const asked = host.ask(INTERVIEW, { key: "k" });
    const blank = await host.nextView();
    // The file is at Review, where this Enter would submit.
    await send(blank, "confirm");
    mend();
    await host.signal();
    await until(() => blank.closed.aborted);
    await host.sidecar.stop();
    expect(await asked).toMatchObject({ interrupted: true, answers: [{ answer: "Sidebar" }, { custom: "precious" }] });
  });

  test("that was passed over gives way to a submitted answer", async () => {
    const { host, scratch, mend } = await unreadableDraft();
    const asked = host.ask(text(), { key: "k" });
    await host.waitForView();
    mend();
    await host.save("typed again");
    await asked;
    expect(saved(scratch)).toMatchObject([{ ending: "submitted", answers: { replies: [{ custom: "typed again" }] } }]);
  });
});
