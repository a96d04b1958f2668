// Explain and /answer, which call the session's model outside the conversation.
import { describe, expect, test } from "vitest";
import { askUser, makeGate } from "../support/model.js";
import { LINES, startPi } from "../support/pi.js";
import { until } from "../support/until.js";
import { call, DATABASE, DROP } from "./calls.js";

const isSideCall = ({ tools }) => tools.length === 0;

// Each line has its own way to call the model.
describe.each(LINES)("on $name pi", (line) => {
  test("? streams an explanation, caches it, can be stopped, and a failure costs no answer", async () => {
    const pi = await startPi(line, { cols: 130, rows: 40 });
    const { model } = pi;
    const large = { ...DROP, options: [{ label: "Yes", preview: "row\n".repeat(5000) }] };
    model.script({ text: "I measured the index.", ...askUser(call(DATABASE, large)) });
    pi.send("We store millions of issues.");
    await pi.waitForPanel();

    const gate = makeGate();
    model.script({ text: ["It scales", gate, " **well**."] });
    pi.type(" ?\r");
    await pi.waitFor("It scales");
    gate.open();
    await pi.waitFor("It scales well.");
    const { prompt } = await model.nextRequest(isSideCall);
    for (const text of ["millions of issues", "I measured the index.", "focus: Postgres", "trade-offs"])
      expect(prompt).toContain(text);

    model.script({ text: ["Slowly", makeGate()] });
    pi.type("?how fast\r");
    await pi.waitFor("Slowly");
    const slow = await model.nextRequest(isSideCall);
    expect(slow.prompt).toContain("how fast");
    pi.press("esc");
    await until(() => slow.aborted);
    await pi.waitForGone("Slowly");

    for (const [step, message] of [
      [{ status: 400, error: "No credit" }, /The model failed: 400.*No credit/],
      ["", "The model sent an empty reply."],
      [{ text: "Half", cutOff: true }, /The model failed: (?!400)/],
    ]) {
      model.script(step);
      pi.type("?\r");
      await pi.waitFor(message);
      expect((await model.nextRequest(isSideCall)).prompt).toContain("how fast");
    }

    pi.press("?", "ctrl+u", "enter");
    await pi.waitFor("It scales well.");
    expect(model.requests.filter(isSideCall)).toHaveLength(5);

    model.script({ text: ["Unfinished", makeGate()] });
    pi.type("\r?\r");
    const unfinished = await model.nextRequest(isSideCall);
    pi.press("enter", "enter");
    expect((await pi.result()).answers.map(({ answer }) => answer)).toEqual(["Postgres", "Yes"]);
    await until(() => unfinished.aborted);
    expect(JSON.stringify([pi.session(), model.requests.at(-1).body])).not.toMatch(/It scales|how fast|Unfinished/);
  });

  test("/answer says what went wrong, can be cancelled, and sends the answers back as a message", async () => {
    const pi = await startPi(line, { cols: 130, script: ["Shall I drop the table?"] });
    const { model } = pi;
    pi.send("/answer");
    await pi.waitFor("There is no assistant message");
    pi.send("Hello.");
    await pi.waitFor("Shall I drop the table?");
    await pi.waitForIdle();
    const entries = pi.session().length;

    model.script({ text: ["{", makeGate()] });
    pi.send("/answer");
    await pi.waitFor("Looking for questions");
    const slow = await model.nextRequest(isSideCall);
    expect(slow.prompt).toContain("Shall I drop the table?");
    pi.press("esc");
    await pi.waitFor("/answer was cancelled.");
    await until(() => slow.aborted);

    for (const [step, message] of [
      [{ status: 400, error: "No credit" }, /The model failed: 400.*No credit/],
      ["", "The model sent an empty reply"],
      ['{"questions": [{"question": "Dro', "could not be read as questions"],
      ['{"questions": []}', "No question was found"],
    ]) {
      model.script(step);
      pi.send("/answer");
      expect(await pi.waitFor(message)).not.toContain("Looking for questions");
    }
    expect(pi.session()).toHaveLength(entries);

    model.script(JSON.stringify(call(DROP)));
    pi.send("/answer");
    await pi.waitForPanel();
    pi.press("esc");
    await pi.waitFor("Declined");

    // The person asked for these questions, so neither auto mode nor a time-out answers them.
    pi.send("/ask-user auto on");
    await pi.waitFor("Ask: auto");
    const fenced = JSON.stringify({ ...call(DATABASE), timeoutSeconds: 0.1 }, null, 2);
    model.script(`Here you are:\n\`\`\`json\n${fenced}\n\`\`\``);
    pi.send("/answer");
    await pi.waitForPanel();
    pi.press("up", "enter");
    const { prompt } = await model.nextRequest((request) => !isSideCall(request) && request.prompt !== "Hello.");
    expect(prompt).toMatch(/Which database\?.*"answer":"SQLite"/s);
    expect(await pi.waitFor("✓ Database: 1. SQLite")).not.toContain('"answer"');
  });
});
