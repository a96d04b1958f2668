import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { pair, pairedPage } from "../cli/web/browser.js";
import { waitUntilNothingIsLeft } from "../support/leftovers.js";
import { DEFAULT_LINES, LINES, startPi, startPrintPi } from "../support/pi.js";
import { makeScratch } from "../support/scratch.js";
import { startWeb } from "../support/web.js";
import { call, DROP } from "./calls.js";

const LINK = /http:\/\/127\.0\.0\.1:(\d+)\/#pair=[\w-]{22}/;
/** New pi's logo has a few such blocks too. */
const qrRows = (screen) => screen.split("\n").filter((line) => /([▀▄█].*){7}/.test(line));

describe.each(LINES)("on $name pi", (line) => {
  test("/ask-user web serves the page for as long as pi lives, and keeps its link from the model", async () => {
    const pi = await startPi(line, { cols: 80, rows: 40 });
    pi.send("/ask-user web");
    const screen = await pi.waitFor(LINK);
    const [link, port] = LINK.exec(screen);
    expect(screen).toContain("until this pi quits");
    expect(qrRows(screen)).toHaveLength(15);
    const page = await pairedPage({ link, port });
    const served = () => JSON.parse(readFileSync(join(pi.scratch.stateDir, "web/address.json"), "utf8")).pid;
    const server = served();

    await pi.ask(call(DROP));
    await page.open();
    await page.answer(1);
    await pi.result();
    const kept = JSON.stringify([pi.session(), pi.model.requests]);
    expect(kept).toContain('"answeredOn":"browser"');
    expect(kept).not.toContain(link.split("=")[1]);

    pi.send("/reload");
    await pi.waitFor("Reloaded");
    pi.send("/new");
    await pi.waitFor("New session started");
    pi.send("/ask-user web");
    const again = await pi.waitFor((now) => LINK.test(now) && !now.includes(link));
    expect(again).not.toContain("until this pi quits");
    expect(served()).toBe(server);

    pi.kill();
    expect(await page.closed).toBe(1001);
    await waitUntilNothingIsLeft(pi.scratch);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("in a narrow window it draws no broken QR code, and says that the link is in pieces", async () => {
    const scratch = makeScratch();
    const [pi, web] = await Promise.all([startPi(line, { scratch, cols: 30, rows: 40 }), startWeb(scratch)]);
    pi.send("/ask-user web");
    const screen = await pi.waitFor("The link is broken");
    expect(screen).toContain("The QR code does not fit");
    expect(qrRows(screen)).toEqual([]);
    const [link] = LINK.exec(screen.replace(/\s/g, ""));
    expect(link).not.toBe(web.link);
    await pair(web, link);
  });

  test("without a screen it prints no link, since a script or a model would read it", async () => {
    const { stdout, stderr } = await (await startPrintPi(line, "/ask-user web")).exited;
    expect(stdout + stderr).toContain("Run `ask-sidecar web` instead.");
    expect(stdout + stderr).not.toContain("#pair");
  });
});
