import { expect, test } from "vitest";
import { NAME } from "./calls.js";
import { openQuestionnaire } from "./open-questionnaire.js";

const WHERE = { tab: "Where", question: "Where?", options: ["Something else", "Other services first"] };
const BARE = { tab: "Where", answer: "Something else" };
const SAID = { ...BARE, notes: { "Something else": "Mars" } };

test("Enter on a catch-all asks what, and saving goes on as that Enter would have", () => {
  const person = openQuestionnaire(WHERE);
  expect(person.view.rows.slice(0, 2).map(({ actions }) => actions.confirm)).toEqual(["say what", "submit"]);
  expect(person.do("confirm").view).toMatchObject({
    editor: { field: "note", row: 0, label: "Say what you have in mind" },
    actions: { save: "back" },
  });
  expect(person.type("M").view.actions.save).toBe("submit");
  expect(person.save("Mars").result.answers).toEqual([SAID]);
});

test("an empty note goes on to the next question, and does not submit a lone one", () => {
  const several = openQuestionnaire({ questions: [WHERE, NAME] });
  expect(several.do("confirm").save("").view.page).toBe(1);
  const alone = openQuestionnaire(WHERE).do("confirm").save(" ");
  expect(alone.result).toBeUndefined();
  expect(alone.do("confirm").result.answers).toEqual([BARE]);
});

test("Esc goes back to the list, and a draft left there is not dropped silently", () => {
  const person = openQuestionnaire(WHERE).do("confirm").type("Ma").do("leave");
  expect(person.view.rows[0]).toMatchObject({ selected: true, warning: "Draft note not sent" });
  expect(person.do("confirm").result).toBeUndefined();
});

test("Space opens the note only when it selects, and saving that stays", () => {
  const single = openQuestionnaire(WHERE).do("select").save("Mars");
  expect(single.result).toBeUndefined();
  expect(single.do("confirm").result.answers).toEqual([SAID]);
  const multi = openQuestionnaire({ ...WHERE, multiSelect: true });
  expect(multi.view.rows[0].actions).toMatchObject({ select: "say what", confirm: "submit" });
  expect(multi.do("select").save("").view.rows[0].selected).toBe(true);
  expect(multi.do("select").view).not.toHaveProperty("editor");
});

test("a time-out takes a catch-all only when there is no other option", () => {
  expect(openQuestionnaire(WHERE).do("timeOut").result.answers[0].answer).toBe("Other services first");
  const only = openQuestionnaire({ ...WHERE, options: ["Something else"] });
  expect(only.do("timeOut").result.answers[0].answer).toBe("Something else");
});
