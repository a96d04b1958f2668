// What an answer takes from the machine: images and file names. And what it must not give: a secret.
import { readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { png } from "../../support/images.js";
import { waitUntilSaved } from "../../support/journal.js";
import { makeClipboard } from "../../support/own-programs.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { makeScratch } from "../../support/scratch.js";
import { typeSlowly } from "../../support/typist.js";
import { call, NAME } from "../calls.js";
import { startScript } from "../subagents/children.js";

async function startWithClipboard(line) {
  const scratch = makeScratch();
  const clipboard = makeClipboard(scratch);
  return { pi: await startPi(line, { scratch, env: clipboard.env }), clipboard };
}

const contentsOf = ({ images }) => images.map((image) => readFileSync(image));

// Ctrl+V is a binding of pi's, and the editor with its completion is that of each line's pi-tui.
describe.each(LINES)("on $name pi", (line) => {
  test("Ctrl+V attaches the clipboard's image, and Ctrl+X takes the last one off", async () => {
    const { pi, clipboard } = await startWithClipboard(line);
    await pi.ask(call(NAME));
    await typeSlowly(pi, "like this");
    const attached = (count) => pi.waitFor((screen) => screen.match(/clipboard \d/g)?.length === count);
    for (const count of [1, 2]) {
      clipboard.copy("image/png", png(count));
      pi.press("ctrl+v");
      await attached(count);
    }
    pi.press("ctrl+x");
    await attached(1);
    pi.press("enter");
    // pi adds a line, since the scripted model takes no images.
    const [answer] = JSON.parse((await pi.model.nextResultText()).split("\n")[0]).answers;
    expect(answer.custom).toBe("like this");
    expect(contentsOf(answer)).toEqual([png(1)]);
  });

  test("@ completes from the asker's folder, not from pi's", async () => {
    const pi = await startPi(line);
    pi.scratch.write("project/mine.sql", "");
    pi.scratch.write("elsewhere/migration.sql", "");
    const scratch = { ...pi.scratch, cwd: `${pi.scratch.root}/elsewhere` };
    const script = await startScript({ scratch }, call(NAME), "A");
    await pi.waitForPanel("Your answer");
    await typeSlowly(pi, "as @mi");
    expect(await pi.waitFor("migration.sql")).not.toContain("mine.sql");
    await typeSlowly(pi, "\t\r", 200);
    expect((await script.result()).answers[0].custom).toBe("as @migration.sql");
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("a dropped image stays in the text, and outlives pi and its own file", async () => {
    const pi = await startPi(line);
    const file = pi.scratch.write("my shot.png", png(3));
    await pi.ask(call(NAME));
    pi.paste(`'${file}'`);
    await waitUntilSaved(pi.scratch, `'${file}'`);
    await waitUntilSaved(pi.scratch, "image/png");
    pi.kill();
    rmSync(file);
    const resumed = await pi.resume();
    await resumed.waitForPanel(/my shot\.png.*my shot\.png/s);
    resumed.press("enter");
    const { prompt } = await resumed.model.nextRequest((request) => request.prompt.includes("my shot.png"));
    const [answer] = JSON.parse(/\{"cancelled".*\}/.exec(prompt)[0]).answers;
    expect(answer.custom).toBe(`'${file}'`);
    expect(contentsOf(answer)).toEqual([png(3)]);
  });

  test("what can't be attached is named, the text stays, and an Enter in the same breath sends nothing", async () => {
    const { pi, clipboard } = await startWithClipboard(line);
    await pi.ask(call(NAME));
    clipboard.copy("UTF8_STRING", "words");
    pi.press("ctrl+v");
    await pi.waitFor("The clipboard holds no image");
    const refused = [
      [pi.scratch.write("huge.png", Buffer.concat([png(), Buffer.alloc(11 << 20)])), "huge.png is over 10 MB"],
      [pi.scratch.write("words.png", "words"), "words.png is not a PNG"],
      [`${pi.scratch.root}/gone.png`, "gone.png was not found"],
    ];
    for (const [path, message] of refused) {
      pi.type(`\x1b[200~${path} \x1b[201~\r`);
      await pi.waitForPanel(message);
    }
    await sleep(1200);
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Name", custom: refused.map(([path]) => path).join(" ") }]);
  });

  test("a secret reaches the model, and never the terminal", async () => {
    const pi = await startPi(line);
    expect(await pi.ask({ question: "Which token?", secret: true })).toContain("The model will receive this answer");
    await typeSlowly(pi, "hunter");
    pi.paste("-zwei");
    await pi.waitFor("•".repeat(11));
    pi.press("enter");
    expect((await pi.result()).answers[0].custom).toBe("hunter-zwei");
    pi.press("ctrl+o");
    await pi.waitFor("Which token?");
    expect(pi.output).not.toMatch(/hunter|zwei/);
  });
});
