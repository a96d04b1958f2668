// Reading long text and previews on the page, and what becomes of a photo.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { png } from "../support/images.js";
import { DESKTOP, flawsOf, openAsked, PHONE } from "./support/browser.js";
import { LONG_INTERVIEW, NAME } from "./support/calls.js";
import { DIFF, PLAN } from "./support/long-texts.js";

const YES_OR_NO = { question: "Go ahead?", options: ["Yes", "No"] };
const desktopOf = (width) => ({ ...DESKTOP, viewport: { width, height: 1000 } });

/** The classes of the boxes that hide some of their content: `sideways`, or `down`. */
const overflowsIn = (locator) =>
  locator.locator("*").evaluateAll((all) => {
    const boxes = all.filter((box) => getComputedStyle(box).overflowX !== "visible" && !box.matches(".unseen, svg"));
    const classesOf = (isHiding) => [...new Set(boxes.filter(isHiding).map(({ className }) => className))];
    return {
      sideways: classesOf((box) => box.scrollWidth > box.clientWidth + 1),
      down: classesOf((box) => box.scrollHeight > box.clientHeight + 1),
    };
  });

const styleOf = (locator, name) => locator.first().evaluate((element, key) => getComputedStyle(element)[key], name);

/** Where each row of a line starts, after any indent. */
const rowStartsOf = (line) =>
  line.first().evaluate((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    if (element.querySelector(".lead")) range.setStartAfter(element.querySelector(".lead"));
    const starts = new Map();
    for (const { top, left, width } of range.getClientRects()) if (width > 0 && !starts.has(top)) starts.set(top, left);
    return [...starts.values()];
  });

describe("previews", () => {
  test.each([
    [1920, 1040],
    [1360, 580],
    [1180, 400],
  ])("at %i px they use the room, none scrolls, and a choice moves no control", async (width, leastRoom) => {
    const { page, agent } = await openAsked(desktopOf(width), LONG_INTERVIEW);
    expect(await overflowsIn(page.locator(".preview"))).toEqual({ sideways: [], down: [] });
    expect((await page.locator(".preview .boxed").first().boundingBox()).width).toBeGreaterThan(leastRoom);
    const places = () =>
      page
        .card(0)
        .locator("input, button")
        .evaluateAll((all) => all.map((each) => each.getBoundingClientRect()).map(({ x, y }) => [x, y + scrollY]));
    const before = await places();
    await page.hit("radio", "Dual-write from the application");
    await agent.waitForView(({ rows }) => rows[1].selected);
    await page.card(0).getByRole("button", { name: "Clear" }).waitFor();
    expect(await places()).toEqual(before);
    expect(await flawsOf(page, "previews")).toEqual([]);
  });

  test("they stand side by side, and the person picks which", async () => {
    const { page } = await openAsked(desktopOf(1920), LONG_INTERVIEW);
    await page.hit("button", "Compare previews");
    const dialog = page.getByRole("dialog");
    const tops = () =>
      dialog.getByRole("heading", { level: 3 }).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().y));
    const [top] = await tops();
    expect(await tops()).toEqual([top, top, top, top]);
    expect(await overflowsIn(dialog)).toEqual({ sideways: [], down: [] });
    expect(await flawsOf(page, "compare")).toEqual([]);
    await page.hit("button", /Maintenance window/, dialog);
    await expect.poll(tops).toEqual([top, top, top]);
    await page.keyboard.press("Escape");
    await page.locator(":focus", { hasText: "Compare previews" }).waitFor();
    expect(await page.getByRole("radio", { checked: true }).count()).toBe(0);
  });

  test("a phone opens one on the whole screen, which chooses nothing", async () => {
    const { page } = await openAsked(PHONE, LONG_INTERVIEW);
    expect(await page.getByRole("button", { name: "Compare previews" }).count()).toBe(0);
    await page.hit("button", "Open preview 1 whole");
    const dialog = page.getByRole("dialog", { name: /Expand\/contract/ });
    expect(await dialog.locator(".boxed").boundingBox()).toMatchObject({ x: 0, width: 360 });
    expect(await overflowsIn(dialog)).toEqual({ sideways: [], down: [] });
    expect(await flawsOf(page, "whole")).toEqual([]);
    await page.hit("button", "Close");
    await dialog.waitFor({ state: "detached" });
    expect(await page.getByRole("radio", { checked: true }).count()).toBe(0);
  });
});

const withOption = (option) => [{ ...YES_OR_NO, options: [{ label: "Yes", ...option }, "No"] }];
const showAll = (page) => page.hit("button", "Show all");
const PLACES = [
  { place: "question", asking: (text) => [{ ...YES_OR_NO, question: text }] },
  { place: "context", asking: (text) => [{ ...YES_OR_NO, context: text }] },
  { place: "preview", asking: (preview) => withOption({ preview }), unfold: (page) => page.locator("summary").tap() },
  { place: "description", asking: (description) => withOption({ description }), unfold: showAll },
  { place: "last message", asking: (background) => [YES_OR_NO, { background }], unfold: showAll },
];

describe.each(PLACES)("on a phone, as the $place", ({ place, asking, unfold }) => {
  async function read(text) {
    const { page } = await openAsked(PHONE, ...asking(text));
    await unfold?.(page);
    await page.locator(".cut").waitFor({ state: "detached" });
    expect(await page.getByRole("radio", { checked: true }).count()).toBe(0);
    return { page, content: page.locator(".background, .question") };
  }

  test("a plan has ordered headings, nested lists and wrapped code, and only tables and sketches scroll", async () => {
    const { page, content } = await read(PLAN);
    const { sideways, down } = await overflowsIn(content);
    expect([sideways.sort(), down]).toEqual([["boxed scroller sketch", "boxed scroller table"], []]);
    const headings = ["Give every table a tenant", "Phase 1:", "Steps", "Risks"];
    const sizes = await Promise.all(headings.map((text) => styleOf(content.getByText(text), "fontSize")));
    for (const at of [1, 2, 3]) expect(Number.parseFloat(sizes[at])).toBeLessThan(Number.parseFloat(sizes[at - 1]));
    expect(await styleOf(content.getByText("Add the column first"), "fontWeight")).toBe("400");
    const items = ["and deploy the code", "writes with raw SQL", "what the trigger costs"];
    const lefts = await Promise.all(items.map(async (text) => (await content.getByText(text).first().boundingBox()).x));
    for (const at of [1, 2]) expect(lefts[at]).toBeGreaterThan(lefts[at - 1] + 10);
    const [first, ...wrapped] = await rowStartsOf(content.locator(".line", { hasText: "UPDATE orders" }));
    expect(wrapped[0]).toBeGreaterThan(first + 10);
    expect(await content.locator('[data-token="comment"]', { hasText: "dashboards stay fresh" }).count()).toBe(9);
    expect(await rowStartsOf(content.locator(".line", { hasText: "│ application" }))).toHaveLength(1);
    expect(await flawsOf(page, `plan-${place}`, { fullPage: true })).toEqual([]);
  });

  test("a diff wraps, and keeps its colour", async () => {
    const { page, content } = await read(DIFF);
    expect(await overflowsIn(content)).toEqual({ sideways: [], down: [] });
    const added = content.locator(".added", { hasText: "secondDatabase.restore(payouts" });
    const [first, ...wrapped] = await rowStartsOf(added);
    expect(wrapped[0]).toBeGreaterThan(first + 10);
    expect(await styleOf(added, "color")).not.toBe(await styleOf(content.locator(".removed"), "color"));
    await content.locator(".paragraph", { hasText: "Shall I apply this change?" }).waitFor();
    // It is over the 16 KB that a sidecar keeps of a last message.
    if (place === "last message") await page.sees("The start of this message is only on the agent's own screen.");
    expect(await flawsOf(page, `diff-${place}`, { fullPage: true })).toEqual([]);
  });
});

test("a diff under a list's item keeps its colour, and a tree does not wrap whatever its fence says", async () => {
  const tree = "├── migrations/0042_orders_add_tenant_and_backfill.sql\n└── src";
  const context = `1. Rename it\n   \`\`\`diff\n   -old\n   +new\n   \`\`\`\n\n\`\`\`sh\n${tree}\n\`\`\``;
  const { page } = await openAsked(PHONE, { ...YES_OR_NO, context });
  expect(await page.locator(".removed, .added").allTextContents()).toEqual(["-old\n", "+new\n"]);
  expect(await rowStartsOf(page.locator(".line", { hasText: "migrations" }))).toHaveLength(1);
});

describe("folding", () => {
  test("a lone Yes or No under a long last message needs no scrolling at 360 x 640", async () => {
    const small = { ...PHONE, viewport: { width: 360, height: 640 } };
    const { page } = await openAsked(small, YES_OR_NO, { background: PLAN });
    const submitBar = 68;
    const options = await page.getByRole("radiogroup").boundingBox();
    expect(options.y + options.height).toBeLessThan(640 - submitBar);
    const [frame, end] = await Promise.all(
      [page.locator(".background .frame"), page.getByText("Shall I go ahead")].map((each) => each.boundingBox()),
    );
    expect(end.y + end.height).toBeCloseTo(frame.y + frame.height, 0);
    expect(await flawsOf(page, "folded")).toEqual([]);
  });

  test("short content has no button, Show less keeps its place in sight, and Tab unfolds a hidden link", async () => {
    const description = `${PLAN}\n\n[The runbook](https://example.test/)`;
    const { page } = await openAsked(DESKTOP, ...withOption({ description }), { background: "One line." });
    expect(await page.getByRole("button", { name: "Show all" }).count()).toBe(1);
    await page.hit("button", "Show all");
    await page.hit("button", "Show less");
    const toggle = page.getByRole("button", { name: "Show all" });
    await expect.poll(async () => (await toggle.boundingBox()).y).toBeGreaterThan(0);
    await page.keyboard.press("Shift+Tab");
    await page.getByRole("button", { name: "Show less" }).waitFor();
    const link = page.getByRole("link", { name: "The runbook" });
    await expect.poll(async () => (await link.boundingBox()).y).toBeLessThan(DESKTOP.viewport.height);
  });
});

describe("images", () => {
  const PLACE = "Home, 12 Elm Street";

  /** Big-endian TIFF: turn a quarter clockwise, and a GPS directory that names a place. */
  const EXIF = Buffer.concat([
    Buffer.from(
      "4d4d002a00000008" + "0002" + "011200030000000100060000" + "882500040000000100000026" + "00000000",
      "hex",
    ),
    Buffer.from("0001" + "001c00070000001300000038" + "00000000", "hex"),
    Buffer.from(PLACE),
  ]);

  function sized(write, bytes, value) {
    const buffer = Buffer.alloc(bytes);
    buffer[write](value, 0, bytes);
    return buffer;
  }

  /** How each format holds EXIF. */
  const TAGGED = {
    "image/jpeg": (image) => [
      image.subarray(0, 2),
      Buffer.from([0xff, 0xe1]),
      sized("writeUIntBE", 2, EXIF.length + 8),
      Buffer.from("Exif\0\0"),
      EXIF,
      image.subarray(2),
    ],
    "image/png": (image) => {
      const body = Buffer.concat([Buffer.from("eXIf"), EXIF]);
      return [
        image.subarray(0, 33),
        sized("writeUIntBE", 4, EXIF.length),
        body,
        sized("writeUIntBE", 4, crc32(body)),
        image.subarray(33),
      ];
    },
    "image/webp": (image) => {
      const rest = Buffer.concat([
        image.subarray(8),
        Buffer.from("EXIF"),
        sized("writeUIntLE", 4, EXIF.length),
        EXIF,
        Buffer.alloc(1),
      ]);
      // The flag for EXIF, in the VP8X chunk.
      rest[12] |= 8;
      return [Buffer.from("RIFF"), sized("writeUIntLE", 4, rest.length), rest];
    },
  };

  /** Noise, which does not compress, with a red top left corner. */
  async function photo(page, name, mimeType, width, height) {
    const url = await page.evaluate(
      ([type, size]) => {
        const canvas = Object.assign(document.createElement("canvas"), size);
        const context = canvas.getContext("2d");
        const pixels = context.createImageData(size.width, size.height);
        const words = new Uint32Array(pixels.data.buffer);
        for (let at = 0; at < words.length; at++) words[at] = (Math.random() * 2 ** 24) | 0xff000000;
        context.putImageData(pixels, 0, 0);
        context.fillStyle = "#f00";
        context.fillRect(0, 0, size.width / 4, size.height / 4);
        return canvas.toDataURL(type, 0.96);
      },
      [mimeType, { width, height }],
    );
    return { name, mimeType, buffer: Buffer.concat(TAGGED[mimeType](Buffer.from(url.split(",")[1], "base64"))) };
  }

  /** What the agent gets, and how each looks. */
  async function send({ page, agent }, files) {
    await page.card(0).getByLabel("Image").setInputFiles(files);
    await expect.poll(() => page.locator(".attachment img").count(), { timeout: 60_000 }).toBe(files.length);
    const looks = await page.locator(".attachment img").evaluateAll((all) =>
      Promise.all(
        all.map(async (image) => {
          await image.decode();
          const context = new OffscreenCanvas(10, 10).getContext("2d");
          context.drawImage(image, 0, 0, 10, 10);
          const [red, green] = context.getImageData(9, 0, 1, 1).data;
          return { size: [image.naturalWidth, image.naturalHeight], isRedTopRight: red > 240 && green < 20 };
        }),
      ),
    );
    await page.hit("button", "Submit");
    const { images } = (await agent.asked).details.answers[0];
    expect(page.faults).toEqual([]);
    return images.map((image, at) => ({ ...image, ...looks[at], data: readFileSync(image.path) }));
  }

  test("a camera's photo of over 10 MB arrives upright, scaled and without its location", async () => {
    const asked = await openAsked(PHONE, NAME);
    const file = await photo(asked.page, "IMG_0042.jpeg", "image/jpeg", 4032, 3024);
    expect(file.buffer.length).toBeGreaterThan(10 * 2 ** 20);
    expect(file.buffer.includes(PLACE)).toBe(true);
    const [{ data, ...image }] = await send(asked, [file]);
    expect(image).toMatchObject({ name: file.name, mimeType: "image/jpeg", size: [1500, 2000], isRedTopRight: true });
    expect(data.length).toBeLessThan(3_750_000);
    expect([data.includes(PLACE), data.includes("Exif")]).toEqual([false, false]);
  });

  test("small images lose their location too, and a PNG that stays too large becomes a JPEG", async () => {
    const asked = await openAsked(PHONE, NAME);
    const images = await send(asked, [
      await photo(asked.page, "small.jpg", "image/jpeg", 80, 60),
      await photo(asked.page, "small.png", "image/png", 80, 60),
      await photo(asked.page, "other.webp", "image/webp", 80, 60),
      await photo(asked.page, "large.png", "image/png", 1500, 1500),
    ]);
    expect(
      images.map(({ name, mimeType, data }) => [name, mimeType, data.includes(PLACE), data.length < 3_750_000]),
    ).toEqual([
      ["small.jpg", "image/jpeg", false, true],
      ["small.png", "image/png", false, true],
      ["other.png", "image/png", false, true],
      ["large.jpg", "image/jpeg", false, true],
    ]);
    expect(images[0].size).toEqual([60, 80]);
  });

  test("a screenshot and a GIF arrive byte for byte, and the server says what is wrong with another file", async () => {
    const asked = await openAsked(PHONE, NAME);
    const heic = { name: "photo.heic", mimeType: "image/heic", buffer: Buffer.from("\0\0\0\x18ftypheic") };
    await asked.page.card(0).getByLabel("Image").setInputFiles(heic);
    await asked.page.sees("photo.heic is not a PNG");
    await asked.page.hit("button", "Dismiss");
    const gif = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");
    const files = [
      { name: "screen.png", mimeType: "image/png", buffer: png(1170, 2532) },
      { name: "dot.gif", mimeType: "image/gif", buffer: gif },
    ];
    expect((await send(asked, files)).map(({ data }) => data)).toEqual(files.map(({ buffer }) => buffer));
  });
});
