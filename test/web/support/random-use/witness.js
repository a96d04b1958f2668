/**
 * Runs in each tab before the page does, and only reads. Its listeners capture, so they see the document as the person
 * did, before the page reacts. `witness.look()` returns what shows now, and the taps and edits since the last look.
 */
export function installWitness({ labels, ownRow, noneRow }) {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const boxIn = (within, label) => within.querySelector(`:is(textarea, input)[aria-label="${label}"]`);
  const textsOf = (selector) => all(selector).map(({ textContent }) => textContent.trim());
  // biome-ignore lint/performance/useDomNodeTextContent: only the drawn text has breaks between its blocks
  const drawnText = (element) => element.innerText;
  const pageOf = (element) => labels.map((_, page) => page).find((page) => element.closest(`#page-${page}`));

  function labelOf(option) {
    if (boxIn(option, "Your answer")) return ownRow;
    const text = option.querySelector("label")?.textContent ?? "";
    return [...(labels[pageOf(option)] ?? []), noneRow].find((label) => text.includes(label));
  }

  function readForm() {
    const cards = labels.map((_, page) => document.getElementById(`page-${page}`));
    if (cards.includes(null)) return undefined;
    return {
      cards: cards.map((card) => ({
        text: boxIn(card, "Your answer")?.value ?? "",
        rows: all(".option", card).map((option) => ({
          label: labelOf(option),
          isChecked: option.querySelector("label input").checked,
          note: boxIn(option, "Note")?.value,
        })),
      })),
      message: boxIn(document, "Note to assistant")?.value ?? "",
      rivals: all(".rival").map(drawnText),
      obstacle: textsOf(".obstacle").join(""),
      isOffline: all(".pill.offline").length > 0,
    };
  }

  function readEnding() {
    const entries = [];
    for (const part of all(".result :is(dt, dd)")) {
      if (part.localName === "dt") entries.push({ title: drawnText(part), said: "" });
      else entries.at(-1).said += `${drawnText(part)}\n`;
    }
    return entries.length > 0 ? { entries, unsent: textsOf(".ended .unsent p") } : undefined;
  }

  function placeOf(element) {
    const option = element.closest(".option");
    return { page: pageOf(element), row: option ? labelOf(option) : undefined };
  }

  const events = [];
  const listen = (type, listener) => addEventListener(type, listener, { capture: true });
  // A tap on a label makes two clicks.
  let isTapping = false;
  listen("pointerdown", () => {
    isTapping = true;
  });
  listen("click", ({ target }) => {
    if (!isTapping) return;
    isTapping = false;
    const button = target.closest("button");
    events.push({
      kind: "tap",
      ...placeOf(target),
      input: target.closest(".arriving") ? undefined : target.closest("label")?.control?.type,
      button: button ? (button.ariaLabel ?? button.textContent).trim() : undefined,
      form: readForm(),
    });
  });
  let before = "";
  listen("beforeinput", ({ target }) => {
    before = target.value;
  });
  listen("input", ({ target }) => {
    if (["radio", "checkbox"].includes(target.type)) return;
    events.push({ kind: "edit", ...placeOf(target), box: target.ariaLabel, before, after: target.value });
  });

  window.witness = {
    look: () => ({
      events: events.splice(0),
      form: readForm(),
      ending: readEnding(),
      text: document.body.textContent,
      storage: JSON.stringify([localStorage, sessionStorage]),
    }),
    hasSeenTap: () => events.some(({ kind }) => kind === "tap"),
  };
}
