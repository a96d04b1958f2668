import { describe, expect, test } from "vitest";
import { Arrivals } from "../../support/until.js";
import { LAYOUT } from "./calls.js";
import { NEW, OLD, startInbox, startMcp } from "./client.js";

const CALL = { questions: [LAYOUT] };

describe.each([OLD, NEW])("with --prefer-inbox, a client of MCP $era", (sdk) => {
  test("gets its form only while no inbox runs, and is told at once where else to answer", async () => {
    const { scratch, forms, ask } = await startMcp(sdk, { flags: ["--prefer-inbox"] });
    const before = ask(CALL);
    const form = await forms.next();
    const inbox = await startInbox(scratch);
    form.accept({ q1: "2. Top bar" });
    expect((await before).answers).toEqual([{ tab: "layout", answer: "Top bar" }]);

    const progress = new Arrivals("progress");
    const asked = ask(CALL, { onprogress: (sent) => progress.add(sent) });
    await inbox.send("confirm");
    expect((await asked).answers).toEqual([{ tab: "layout", answer: "Sidebar" }]);
    expect(progress.all[0].message).toBe("Answer in the ask-sidecar inbox or on its web page");
    expect(forms.all).toHaveLength(1);
  });

  test("gets its form after all when the inbox goes away", async () => {
    const { scratch, forms, ask } = await startMcp(sdk, { flags: ["--prefer-inbox"] });
    const inbox = await startInbox(scratch);
    const asked = ask(CALL);
    await inbox.waitForView();
    await inbox.request("shutdown");
    (await forms.next()).accept({ q1: "2. Top bar" });
    expect((await asked).answers).toEqual([{ tab: "layout", answer: "Top bar" }]);
  });
});
