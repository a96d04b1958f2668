import { beforeAll, describe, expect, inject, test } from "vitest";
import { askForLater, LATE } from "../server/later/pending.js";
import { findNeovim } from "../support/installed-programs.js";
import { attachScreen, connectToSocket } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { CACHE, DROP, NAME } from "./support/calls.js";
import { startHeadless, startOnTerminal } from "./support/neovim.js";
import { typeSlowly } from "./support/typist.js";

const BOX = /What is it called(.*\n)+>/;

describe("Neovim, with an asker that takes a late answer", () => {
  let program;
  beforeAll(() => {
    program = findNeovim(inject("neovim"));
  });

  async function start(launch) {
    const nvim = await launch(program);
    await nvim.setup();
    const { socket, pid } = await nvim.sidecar();
    async function leaveOnPhone() {
      const phone = await attachScreen({ scratch: nvim.scratch, pid });
      await phone.open();
      await phone.send({ kind: "later", confirmed: true });
    }
    return { ...nvim, asker: await connectToSocket(socket, { client: { name: "scout" } }), leaveOnPhone };
  }

  test("announces a pending question once no dialog is open, and lists it last", async () => {
    const nvim = await start(startHeadless);
    const pending = () => nvim.run('return require("ask-sidecar").status().pending');
    const { asked } = await askForLater(nvim.asker, CACHE);
    expect((await nvim.next("notice")).message).toBe("ask-sidecar: 1 question for later (:AskWaiting).");
    await nvim.ask(DROP);
    const drop = await nvim.nextDialog();
    expect([drop.title, drop.rows.join()]).toEqual([
      expect.stringMatching(/^Drop/),
      expect.not.stringMatching(/Later/),
    ]);
    await drop.pick("List the waiting");
    const list = await nvim.nextDialog();
    expect(list.rows).toEqual([
      expect.stringMatching(/^Drop.*0\/1$/),
      "Which cache? — scout · just now · 0/1 · for later",
    ]);
    await list.pick("Which cache?");
    await (await nvim.nextDialog()).pick("Later");

    const again = await nvim.nextDialog();
    await askForLater(nvim.asker, NAME, { key: "second" });
    await until(async () => (await pending()) === 2);
    expect(nvim.waiting("notice")).toEqual([]);
    await again.pick("No");
    expect((await nvim.next("notice")).message).toBe("ask-sidecar: 2 questions for later (:AskWaiting).");
    await nvim.run('vim.cmd("AskShow")');
    await (await nvim.nextDialog()).pick("Which cache?");
    await (await nvim.nextDialog()).pick("Redis");
    expect((await asked).result.answers).toEqual([{ tab: "Cache", answer: "Redis" }]);
    await until(async () => (await pending()) === 1);
  });

  test("Later says nothing, another screen's later is named, and the text is kept through both", async () => {
    const nvim = await start(startOnTerminal);
    const { terminal, asker } = nvim;
    const asked = asker.ask(NAME, LATE);
    await nvim.read(BOX);
    await typeSlowly(terminal, "north");
    terminal.press("esc");
    const [, row] = /(\d): Later/.exec(await nvim.read("Later"));
    await typeSlowly(terminal, `${row}\r`);
    expect(JSON.parse((await asker.nextNotification("ask/pending")).text).answers).toEqual([]);

    asker.ask(NAME, { ...LATE, key: "again", joins: LATE.key });
    await nvim.read(/> north/);
    await typeSlowly(terminal, " by");
    await nvim.leaveOnPhone();
    await terminal.waitFor("the question has closed");
    await typeSlowly(terminal, " north\r");
    await terminal.waitFor("the question was left for later in phone. Not sent: north by north");
    expect((await nvim.run("return vim.fn.execute('messages')")).match(/ask-sidecar:/g)).toHaveLength(1);

    terminal.type(":AskWaiting\r");
    await nvim.read("for later");
    await typeSlowly(terminal, "1\r");
    await nvim.read(/> north by north/);
    await typeSlowly(terminal, "west\r");
    expect((await asked).result.answers).toEqual([{ tab: "Name", custom: "north by northwest" }]);
  });

  test("text that was left for the list stays when another screen leaves its question for later", async () => {
    const nvim = await start(startOnTerminal);
    const asked = nvim.asker.ask(NAME, LATE);
    await nvim.read(BOX);
    await typeSlowly(nvim.terminal, "Fin\x0f");
    await nvim.read("1 waiting");
    await nvim.leaveOnPhone();
    await typeSlowly(nvim.terminal, "1\r");
    await nvim.read(/> Fin/);
    await typeSlowly(nvim.terminal, "der\r");
    expect((await asked).result.answers).toEqual([{ tab: "Name", custom: "Finder" }]);
  });
});
