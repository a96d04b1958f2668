import { expect, test } from "vitest";
import { announcements, attachScreen } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";
import { runCommand } from "../command.js";
import { openInbox, yesOrNo } from "../inbox/open-inbox.js";
import { NEW, OLD, startMcp } from "./client.js";

test("a form that can be withdrawn is in the inbox too, and is withdrawn when that answers", async () => {
  const { scratch, ask, forms } = await startMcp(OLD);
  const asked = ask(yesOrNo("Roll back?"));
  const form = await forms.next();
  const inbox = await openInbox(scratch);
  await waitForPanel(inbox, `other-agent (${scratch.cwd}) asks`);
  inbox.press("down", "enter");
  expect((await asked).answers).toEqual([{ tab: "Go", answer: "No" }]);
  await until(() => form.signal.aborted);
});

test("a form that can't be withdrawn is not shared", async () => {
  const { scratch, ask, forms } = await startMcp(NEW);
  ask(yesOrNo("Roll back?"));
  await forms.next();
  expect((await runCommand(scratch, ["doctor"])).stdout).toContain("(sidecars: 0, waiting: 0)");
});

test("a decline on another screen is known to be the user's, though the client has the form open", async () => {
  const { scratch, ask, forms } = await startMcp(OLD);
  const asked = ask(yesOrNo("Roll back?"));
  await forms.next();
  const phone = await attachScreen({ scratch, pid: announcements(scratch)[0].pid });
  await phone.open();
  await phone.send("decline");
  expect((await asked).guidance).toMatch(/^The user declined/);
});
