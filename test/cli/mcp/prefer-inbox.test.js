import { describe, expect, test } from "vitest";
import { missedOn } from "../../support/missed.js";
import { attachScreen, connectToSocket, sharedSidecarIn } from "../../support/sidecar.js";
import { Arrivals, until } from "../../support/until.js";
import { runCommand } from "../command.js";
import { LAYOUT, NAME } from "./calls.js";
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

  test("gets its form before the service, and its answers come back in the form after a time-out", async () => {
    const { scratch, forms, ask } = await startMcp(sdk, { flags: ["--prefer-inbox"] });
    expect((await runCommand(scratch, ["service", "start"])).code).toBe(0);
    const call = { questions: [NAME, LAYOUT] };
    const audience = async () => (await connectToSocket(`${scratch.stateDir}/inbox/inbox.sock`)).initialized.audience;
    /** The client closes its form at once, so the question goes on to the service. */
    async function askUnseen() {
      const abort = new AbortController();
      ask(call, { signal: abort.signal });
      (await forms.next()).reply({ action: "cancel" });
      const pid = await sharedSidecarIn(scratch);
      const screen = await attachScreen({ scratch, pid });
      await screen.open();
      async function timeOut() {
        abort.abort();
        await until(() => !screen.view);
        expect(await missedOn(screen)).toMatchObject([{ cause: "withdrawn", texts: ["Atlas"] }]);
        screen.socket.destroy();
        await until(async () => (await audience()) === "service");
      }
      return Object.assign(screen, { timeOut });
    }
    const first = await askUnseen();
    await first.save("Atlas");
    await first.timeOut();
    await (await askUnseen()).timeOut();

    const asked = ask(call);
    const form = await forms.next();
    expect(form.message).toContain("name: “Atlas”");
    form.accept({ q2: "2. Top bar" });
    expect((await asked).answers).toEqual([
      { tab: "name", custom: "Atlas" },
      { tab: "layout", answer: "Top bar" },
    ]);
  });
});
