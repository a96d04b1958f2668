import { visibleWidth } from "@mariozechner/pi-tui";
import { expect, it } from "vitest";
import { outlineLines } from "../../../client/panel/draw/outline.ts";
import { block } from "../../../client/panel/transcript-block.ts";
import { outlineOf } from "../../../protocol/result/outline.ts";
import { choicesIn, notesIn, summarise } from "../../../protocol/result/summary.ts";
import { seen, themes, unstyled } from "./colours.js";

const image = (name) => ({ id: name, name, path: `/state/${name}`, mimeType: "image/png", bytes: 1 });
const question = (text, rest) => ({ question: text, options: [], multiSelect: false, allowSkip: false, ...rest });
const answer = (tab, rest) => ({ tab, kind: "custom", source: "user", options: [], ...rest });

const CHOICE = answer("Plan", {
  kind: "multi",
  options: [{ number: 2, label: "Ship **this**", note: "keep **my** marks", preview: "```sh\nrm a/**/b\nls\n```" }],
  custom: "`mine`",
});
const IMAGE = answer("Look", { images: [image("a.png")], customNote: "top left" });
const DETAILS = {
  version: 1,
  title: "The **next** release",
  description: "Three things.",
  ending: "submitted",
  source: "user",
  questions: [
    question("Which `plan` do we follow from now on?", {
      context: "- it is **late** in the year, and cold",
      reason: "It is safe.",
      options: [{ label: "Wait", description: "A week.", recommended: true }, { label: "Ship **this**" }],
    }),
    question("How?"),
    question("Token?", { secret: true }),
  ],
  answers: [CHOICE, IMAGE, answer("Token", { custom: "hunter2", secret: true })],
  images: [image("b.png")],
};
const lines = (extent, width, wraps = false) => outlineLines(outlineOf(DETAILS, extent), width, wraps, themes);

it("gives a line to each answer, with a model's text read and the user's as typed", () => {
  const expected = [
    "The next release",
    "✓ Plan: 2. Ship this, “`mine`”  ✎ Ship this: keep **my** marks",
    "✓ Look: [image: a.png]  ✎ top left",
    "✓ Token: ••••••••",
    "✎ To the assistant: [image: b.png]",
  ];
  expect(unstyled(lines("answers", 80))).toEqual(expected);
  expect(summarise(DETAILS).map(({ text }) => text)).toEqual(expected);
  expect(unstyled(lines("answers", 20))[1]).toBe("✓ Plan: 2. Ship thi…");
});

it("sets questions apart in the whole result, and keeps the indent of a wrapped line", () => {
  expect(unstyled(lines("everything", 32)).join("\n")).toBe(`The next release
Three things.

✓ Plan: 2. Ship this, “\`mine\`”
  ? Which plan do we follow from
    now on?
    - it is late in the year,
      and cold
  ○ 1. Wait ★
       ★ It is safe.
       A week.
  ◉ 2. Ship this
       ✎ keep **my** marks
       │ rm a/**/b
       │ ls
  ◉ “\`mine\`”

✓ Look: [image: a.png]
  ? How?
  ◉ [image: a.png]
    ✎ top left

✓ Token: ••••••••
  ? Token?
  ◉ ••••••••

✎ To the assistant: [image:
  b.png]`);
});

it("makes the choice stand out from the other options", async () => {
  expect(await seen(lines("everything", 80))).toEqual(
    expect.arrayContaining(["<muted:  ○ 1. Wait ★>", "<bold success:  ◉ 2. Ship this>"]),
  );
});

it("sets a record's answer in bold under its question, and each note under the answer", async () => {
  expect((await seen(lines("questions", 30, true))).slice(1, 7)).toEqual([
    "<muted:? Which ><code:plan><muted: do we follow from>",
    "  <muted:now on?>",
    "<bold success:  ✓ ><muted:Plan: ><bold:2. Ship this,>",
    "    <bold:“`mine`”>",
    "<bold success:    ✎ ><muted:Ship ><bold muted:this><muted:: keep **my**>",
    "      <muted:marks>",
  ]);
});

it("fits any width, and loses nothing of the whole result's text", () => {
  for (let width = 2; width < 40; width++) {
    const all = [...lines("everything", width), ...lines("questions", width, true), ...lines("answers", width)];
    expect(Math.max(...all.map(visibleWidth))).toBeLessThanOrEqual(width);
    expect(unstyled(lines("everything", width)).join("").replace(/[ │↪]/g, "")).toContain("keep**my**marksrma/**/bls");
  }
});

it("words an answer for Review", () => {
  expect([choicesIn(CHOICE), choicesIn(IMAGE), notesIn(IMAGE)]).toEqual([
    "2. Ship this, “`mine`”",
    "an image",
    ["top left"],
  ]);
});

it("keeps the indent of a plain line that wraps", () => {
  const theme = { fg: (_, text) => text, bold: (text) => text };
  const component = block([{ tone: "detail", text: "  ✓ one **two** three" }], true, theme);
  expect(component.render(17)).toEqual(["   ✓ one **two**", "     three"]);
});

it("says where a chat was asked for, and not that it is to be held there", () => {
  const details = { ...DETAILS, ending: "redirected", about: "Plan", answeredOn: "inbox" };
  expect(summarise(details).at(-1).text).toBe("Would rather chat about Plan · said in the inbox");
});
