import { expect, test } from "vitest";
import { LAYOUT, NAME } from "./calls.js";
import { openQuestionnaire } from "./open-questionnaire.js";

const FORM = { questions: [NAME, LAYOUT] };

test.each([["tab"], ["backTab"], [{ kind: "goTo", page: 2 }]])(
  "%j keeps a text question's text as its answer",
  (key) => {
    const person = openQuestionnaire(FORM).type(" Kiwi ").do(key);
    expect(person.view.page).toBeGreaterThan(0);
    expect(person.view).not.toHaveProperty("unsent");
    expect(person.result).toBeUndefined();
    expect(person.do({ kind: "goTo", page: 2 }, "confirm").result.answers[0]).toEqual({ tab: "Name", custom: "Kiwi" });
  },
);

test("a required text question that is empty stays in its editor, and can be left backwards", () => {
  const person = openQuestionnaire({ questions: [LAYOUT, { ...NAME, allowSkip: false }] }).do("tab");
  const { editor } = person.view;
  expect(person.type(" ").do("tab").view).toMatchObject({
    page: 1,
    editor,
    notice: expect.stringContaining("required"),
  });
  expect(person.do("backTab").view.page).toBe(0);
});

test("only a text question's own editor offers to turn, and only where there is another page", () => {
  expect(openQuestionnaire(FORM).view.actions).toEqual({ save: "next", leave: "back", turn: "switch" });
  expect(openQuestionnaire(FORM).do("tab", 3, "select").view.actions).not.toHaveProperty("turn");
  expect(openQuestionnaire(FORM).do("leave", "message").view.actions).not.toHaveProperty("turn");
  const alone = openQuestionnaire(NAME).type("Kiwi").do("tab");
  expect(alone.view).toMatchObject({ editor: { field: "custom" }, tabs: [{ answered: false }] });
});
