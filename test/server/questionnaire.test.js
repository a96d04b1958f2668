import { describe, expect, test } from "vitest";
import { EXTRAS, LAYOUT, NAME, THREE } from "./calls.js";
import { openQuestionnaire } from "./open-questionnaire.js";

const marks = ({ view }) => view.rows.flatMap(({ label, selected }) => (selected ? label : []));

describe("a single-select", () => {
  test("starts on the recommended option, with nothing selected", () => {
    const person = openQuestionnaire({ ...LAYOUT, recommended: 1 });
    expect([person.view.cursor, marks(person)]).toEqual([1, []]);
  });

  test("is not submitted by a number or by select, only by confirm", () => {
    const person = openQuestionnaire(LAYOUT).do(2, "select");
    expect(person.result).toBeUndefined();
    expect(person.do("confirm").result).toEqual({ cancelled: false, answers: [{ tab: "Layout", answer: "Top bar" }] });
  });

  test("lets text and an option replace each other, and keeps the text for later", () => {
    const person = openQuestionnaire(THREE).do("select", 3, "select").save("A drawer").do("left");
    expect(marks(person)).toEqual(["Type something."]);
    person.do(1, "select");
    expect([marks(person), person.view.rows[2].text]).toEqual([["Sidebar"], "A drawer"]);
    expect(person.do(3, "confirm", "decline", "decline").result.answers).toEqual([
      { tab: "Layout", custom: "A drawer" },
    ]);
  });

  test("keeps its option when nothing is saved as text", () => {
    const person = openQuestionnaire(THREE).do("select", 3, "select").save("  ");
    expect([person.view.page, marks(person)]).toEqual([0, ["Sidebar"]]);
  });

  test("echoes the call's id and value", () => {
    const person = openQuestionnaire({
      id: 7,
      tab: "Q",
      question: "Queue?",
      options: [{ label: "Redis", value: "r" }],
    });
    expect(person.do("confirm").result.answers).toEqual([{ tab: "Q", id: 7, answer: "Redis", value: "r" }]);
  });
});

describe("a multi-select", () => {
  test("sends checks in option order, with typed text beside them", () => {
    const person = openQuestionnaire(EXTRAS).do(3, "select", 1, "select", 4, "select").save("CSV");
    expect(person.result).toBeUndefined();
    expect(person.do("confirm").result.answers).toEqual([{ tab: "Extras", answers: ["Dark", "Sync"], custom: "CSV" }]);
  });

  test("sends typed text alone when nothing is checked", () => {
    expect(openQuestionnaire(EXTRAS).do(4, "confirm").save("CSV").do("confirm").result.answers).toEqual([
      { tab: "Extras", custom: "CSV" },
    ]);
  });

  test("means none only on a second confirm in a row", () => {
    const person = openQuestionnaire(EXTRAS).do("confirm", "down", "confirm");
    expect([person.result, person.view.notice]).toEqual([undefined, expect.stringContaining("Nothing is checked")]);
    expect(person.do("confirm").result.answers).toEqual([{ tab: "Extras", answers: [] }]);
  });

  test("can't mean none when it is required", () => {
    const person = openQuestionnaire({ ...EXTRAS, allowSkip: false }).do("confirm", "confirm", "confirm");
    expect([person.result, person.view.notice]).toEqual([undefined, expect.stringContaining("required")]);
  });
});

describe("a text question", () => {
  test("opens in its editor, and leaving shows the built-in rows", () => {
    const person = openQuestionnaire(NAME);
    expect(person.view.editor.field).toBe("custom");
    expect(person.do("leave").view.rows.map(({ kind }) => kind)).toEqual(["custom", "chat"]);
  });

  test("saved empty, is skipped, and the answer before it stands", () => {
    const person = openQuestionnaire({ questions: [LAYOUT, NAME] })
      .do("confirm")
      .save("")
      .do("confirm");
    expect(person.result.answers).toEqual([
      { tab: "Layout", answer: "Sidebar" },
      { tab: "Name", skipped: true },
    ]);
  });

  test("alone, is not submitted by an empty save", () => {
    expect(openQuestionnaire(NAME).save("").result).toBeUndefined();
  });

  test("keeps the indent of a pasted block", () => {
    expect(openQuestionnaire(NAME).save("  if x:\n\tgo()\n").result.answers[0].custom).toBe("  if x:\n\tgo()");
  });
});

describe("notes", () => {
  test("a note selects its option", () => {
    const person = openQuestionnaire(THREE).do(2, "note").save("slim").do("backTab", "confirm");
    expect(person.result.answers[0]).toEqual({ tab: "Layout", answer: "Top bar", notes: { "Top bar": "slim" } });
  });

  test("a note on an unselected option is not sent, after one warning", () => {
    const person = openQuestionnaire(LAYOUT).do("note").save("wide").do(2, "confirm");
    expect(person.view.notice).toBe("Not sent: your note on Sidebar. Enter again goes on without it.");
    expect(person.do("confirm").result.answers).toEqual([{ tab: "Layout", answer: "Top bar" }]);
  });

  test("every kind of text that will not be sent is marked in Review, and named before a decline or a chat", () => {
    const person = openQuestionnaire(THREE)
      .do(3, "select")
      .save("mine")
      .do("backTab", 1, "select", "note")
      .type("half");
    person.do("leave", "message").type("half").do("leave");
    expect(person.view.rows.map(({ warning }) => warning)).toEqual([
      "Draft note not sent",
      undefined,
      "Text not sent unless selected",
      undefined,
    ]);
    const named = "Not sent: your typed text, a draft of your note on Sidebar";
    expect(person.do("decline").view.notice).toContain(`${named}, a draft of your note to assistant`);
    expect(person.do(4, "confirm").view.notice).toContain(named);
    const { rows } = person.do("backTab").view;
    expect([rows[0].warning, rows.at(-1).warning]).toEqual([named, "Draft not sent"]);
  });

  test("an empty note clears the note and keeps the choice", () => {
    const person = openQuestionnaire(LAYOUT).do("note").save("wide").do("note").save("");
    expect([marks(person), person.view.rows[0].note]).toEqual([["Sidebar"], undefined]);
  });

  test("typed text has a note of its own, and the call has a message", () => {
    const person = openQuestionnaire(EXTRAS)
      .do(4, "select")
      .save("CSV")
      .do("note")
      .save("later")
      .do("message")
      .save("keep it small");
    expect(person.do("confirm").result).toEqual({
      cancelled: false,
      answers: [{ tab: "Extras", custom: "CSV", customNote: "later" }],
      message: "keep it small",
    });
  });
});

describe("an editor", () => {
  test("that is left keeps the saved value, and reopens with the draft", () => {
    const person = openQuestionnaire(EXTRAS).do(4, "select").save("CSV").do("select").type("CSV and XM").do("leave");
    expect(person.view.rows[3].text).toBe("CSV");
    expect(person.do("select").view.editor.text).toBe("CSV and XM");
  });

  test("takes no list intent, and no text meant for an earlier editor", () => {
    const person = openQuestionnaire(THREE).do("note", "leave", "message");
    const before = person.view;
    person.do("confirm", "down", "tab", "decline", { kind: "save", editor: before.editor.id - 1, text: "late" });
    expect(person.view).toEqual(before);
  });
});

describe("moving between questions", () => {
  test("confirming passes over answered questions, to Review", () => {
    const person = openQuestionnaire(THREE).do("tab", "select", "left", "confirm");
    expect(person.view.page).toBe(2);
    expect(person.save("Atlas").view.kind).toBe("review");
  });

  test("going back finds the cursor and the choices", () => {
    const person = openQuestionnaire(THREE).do(2, "select", 3, "tab", "backTab");
    expect([person.view.cursor, marks(person)]).toEqual([2, ["Top bar"]]);
  });

  test("arrows stop at the ends, and Tab cycles", () => {
    expect(openQuestionnaire(THREE).do("left").view.page).toBe(0);
    expect(openQuestionnaire(THREE).do("backTab", "right").view.page).toBe(3);
    expect(openQuestionnaire(THREE).do("backTab", "tab").view.page).toBe(0);
  });

  test("a required question blocks going forward and submitting, and never going back", () => {
    const person = openQuestionnaire({ questions: [LAYOUT, { ...EXTRAS, allowSkip: false }, NAME] }).do({
      kind: "goTo",
      page: 3,
    });
    expect(person.view).toMatchObject({ page: 1, notice: expect.stringContaining("required") });
    expect(person.do("tab").view.page).toBe(1);
    person.do("left", "backTab", "confirm");
    expect([person.result, person.view.notice, person.view.cursor]).toEqual([
      undefined,
      "Required before submitting: Extras",
      1,
    ]);
  });

  test("Review edits an entry and comes back", () => {
    const person = openQuestionnaire(THREE).do("backTab", "select", 2, "confirm");
    expect(person.view.kind).toBe("review");
    expect(person.view.rows.map(({ text, warning, label }) => text ?? warning ?? label)).toEqual([
      "2. Top bar",
      "Not answered: it will be skipped",
      "Not answered: it will be skipped",
      "Note to assistant",
    ]);
  });
});

describe("the filter", () => {
  test("matches labels and descriptions, and keeps each row's number and hidden checks", () => {
    const person = openQuestionnaire(EXTRAS).do("select", "filter").type("SYN");
    expect(person.view.rows.map(({ number }) => number)).toEqual([3, 4, undefined]);
    expect(person.save("SYN").do("select", "confirm").result.answers[0].answers).toEqual(["Dark", "Sync"]);
    expect(openQuestionnaire(LAYOUT).do("filter").type("view always").view.rows[0].label).toBe("Sidebar");
  });

  test("is cleared before anything is declined", () => {
    const person = openQuestionnaire(EXTRAS).do("filter").save("zzz");
    expect(person.view).toMatchObject({ notice: "No option matches.", actions: { clearFilter: expect.any(String) } });
    expect([person.do("clearFilter").view.rows.length, person.view.cursor]).toEqual([5, 0]);
  });
});

describe("endings", () => {
  test("an untouched questionnaire is declined at once, and that is not consent", () => {
    expect(openQuestionnaire(THREE).do("decline").result).toEqual({
      cancelled: true,
      answers: [],
      guidance: expect.stringContaining("not consent"),
    });
  });

  test("after an answer or a draft, the first decline only warns", () => {
    for (const person of [
      openQuestionnaire(THREE).do("select"),
      openQuestionnaire(THREE).do("message").type("hm").do("leave"),
    ]) {
      expect(person.do("decline", "down", "decline").result).toBeUndefined();
      expect(person.do("decline").result.cancelled).toBe(true);
    }
  });

  test("a redirect carries the answers so far, and select never causes one", () => {
    const person = openQuestionnaire(THREE).do("confirm", "up", "select");
    expect(person.result).toBeUndefined();
    expect(person.do("leave", "confirm").result).toMatchObject({
      cancelled: false,
      chatRedirect: true,
      answers: [{ answer: "Sidebar" }],
    });
  });

  test("a time-out keeps the user's answers, and flags each that it fills in", () => {
    const questions = [LAYOUT, { ...EXTRAS, recommended: [1, 2] }, { ...LAYOUT, tab: "B", question: "And?" }, NAME];
    expect(openQuestionnaire({ questions }).do(2, "select", "timeOut").result.answers).toEqual([
      { tab: "Layout", answer: "Top bar" },
      { tab: "Extras", answers: ["PDF", "Sync"], timedOut: true },
      { tab: "B", answer: "Sidebar", timedOut: true },
      { tab: "Name", skipped: true, timedOut: true },
    ]);
  });

  test("a time-out picks nothing under requiresHuman", () => {
    const person = openQuestionnaire({ questions: [LAYOUT], requiresHuman: true }).do("timeOut");
    expect(person.result.answers).toEqual([{ tab: "Layout", skipped: true, timedOut: true }]);
  });

  test("only a person's submit carries an action", () => {
    const action = { type: "mode-switch", mode: "build" };
    const chosen = () => openQuestionnaire({ question: "Go?", options: [{ label: "Build", action }] }).do("select");
    expect(chosen().view.rows[0].effect).toBe("Switches to build mode");
    expect(chosen().do("confirm").details.actions).toEqual([action]);
    for (const ending of [["timeOut"], ["decline", "decline"], ["up", "confirm"]]) {
      expect(chosen().do(...ending).details).not.toHaveProperty("actions");
    }
  });
});
