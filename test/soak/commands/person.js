// What the person does to one question, in an inbox's terminal or on the page. Both have `shows`, `type`, `submit`
// and `leave`. `submit` resolves once the keys are on their way, so that a kill can overtake them.
import { randomUUID } from "node:crypto";
import { pastTheLastKey } from "../../cli/inbox/open-inbox.js";
import { openPage } from "../../cli/web/browser.js";
import { until } from "../../support/until.js";
import { waitForPanel } from "../../support/waits.js";

const LIST = /^─ \d+ waiting/m;

/** Until the list has had a key, a lone question may open in its place, and then ignores keys for a moment. */
async function goToList(inbox) {
  await inbox.waitFor((screen) => LIST.test(screen) || screen.includes("Enter submit"));
  if (LIST.test(inbox.screen())) {
    inbox.press("down");
    await pastTheLastKey();
  }
  if (LIST.test(inbox.screen())) return;
  await waitForPanel(inbox, "Enter submit", { followsAnother: true });
  inbox.press("f3");
}

export async function openInTerminal(inbox, { text, kind }) {
  await goToList(inbox);
  const row = new RegExp(`(\\d+)\\. ${text.replace("?", "\\?")}`);
  const [, number] = row.exec(await inbox.waitFor((screen) => LIST.test(screen) && row.test(screen)));
  inbox.press(number, "enter");
  // The records of earlier questions stand above the panel.
  const panel = () => inbox.screen().slice(inbox.screen().lastIndexOf(`\n ${text}\n`));
  await waitForPanel(inbox, () => panel().includes("Enter submit"), { followsAnother: true });
  return {
    shows: panel,
    async type(words) {
      inbox.type(words);
      await inbox.waitFor(() => panel().includes(words));
    },
    async submit(answer) {
      if (kind === "confirm") {
        if (!panel().match(/▸.*/)[0].includes(answer)) inbox.press(answer === "Yes" ? "down" : "up");
        await inbox.waitFor(() => new RegExp(`▸.*${answer}`).test(panel()));
      }
      // An Enter that follows the last one sooner would be taken for a repeat.
      await pastTheLastKey();
      inbox.press("enter");
    },
    async leave() {
      inbox.press("f3");
      await inbox.waitFor(LIST);
    },
  };
}

export async function openOnPage(computer, { text, kind }) {
  const page = await openPage(await computer.pageAddress(), computer.token, { screenId: randomUUID() });
  // A row stays for a moment after its sidecar has died, and can't be opened then.
  const isOpen = async () => !(await page.request("waiting/open", { id: (await page.row(text)).id })).error;
  await until(isOpen, `${text} to open on the page`);
  await until(() => page.view, `${text} on the page`);
  const shows = () => page.view.questions[0].rows[0].text ?? "";
  const write = (words) => page.act({ kind: "type", field: "custom", page: 0, row: 0, from: shows(), text: words });
  return {
    shows,
    type: (words) => write(shows() + words),
    async submit(answer) {
      if (kind === "confirm") await page.act({ kind: "check", page: 0, row: answer === "Yes" ? 1 : 0, checked: true });
      page.act({ kind: "submit" }).catch(() => {});
    },
    leave: async () => page.socket.close(),
  };
}
