// The intents of a screen that shows every question at once. Such a screen has a box for each text, and what its boxes
// show is what it sends.
import { applyLogged } from "../../protocol/answers/edit.ts";
import { type Gesture, perform, withEdits } from "../../protocol/answers/gestures.ts";
import { asInBoxes, differingPages, sentParts } from "../../protocol/answers/sending.ts";
import {
  customSlot,
  holdsInput,
  isOfWholeCall,
  isSecretSlot,
  isTextQuestion,
  joined,
  MESSAGE_SLOT,
  offersField,
  POINT_SLOT,
  slotOf,
  textIn,
  textsIn,
  tidy,
} from "../../protocol/answers/sheet.ts";
import { emptyTextSkips } from "../../protocol/call/queries.ts";
import { cleanText } from "../../protocol/clean-text.ts";
import type { Slot } from "../../protocol/schemas/answers.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import { offersChat, redirect } from "./chat.ts";
import { closeEditor } from "./editor.ts";
import { requestExplanation } from "./explanations.ts";
import { submit } from "./navigation.ts";
import { type Abilities, type Questionnaire, withPlace } from "./state.ts";
import type { Place } from "./state-schema.ts";

type IntentOf<Kind> = Extract<Intent, { kind: Kind }>;

/** A screen that can't offer a pick shows all the texts of a field in its box. */
export function asShownInBoxes(questionnaire: Questionnaire, picksTexts = false): Questionnaire {
  const { answers } = questionnaire;
  const slots = picksTexts ? [] : Object.keys(answers.rivals ?? {}).map(slotOf);
  const joins = slots.map((slot): Gesture => ({ kind: "pickText", slot, text: joined(textsIn(answers, slot)) }));
  return asInBoxes(perform(questionnaire, ...joins));
}

/** Closes the open box and goes to `page`, where any screen that takes over will start. */
function at(questionnaire: Questionnaire, page: number = questionnaire.place.page): Questionnaire {
  const { call, place } = questionnaire;
  const left = place.editor ? withEdits(questionnaire, [{ kind: "finish", slot: place.editor }]) : questionnaire;
  return withPlace(closeEditor(left), { page: call.questions[page] ? page : place.page, revising: false, filter: "" });
}

/** The box showed its text cleaned and perhaps joined with others, so `from` is first matched to the stored text. */
function type(before: Questionnaire, { field, page, row, ...box }: IntentOf<"type">): Questionnaire {
  const slot = field === "message" ? MESSAGE_SLOT : { field, page, row };
  if (!offersField(before.call, slot)) return before;
  const texts = textsIn(before.answers, slot);
  const from =
    [...texts, joined(texts)].find((text) => cleanText(tidy(text)) === cleanText(tidy(box.from))) ?? box.from;
  const joins: Gesture[] = texts.length > 1 && from === joined(texts) ? [{ kind: "pickText", slot, text: from }] : [];
  const isKey = box.text !== box.from || (isSecretSlot(before.call, slot) && box.text !== "");
  const writes: Gesture = { kind: "write", slot, from, text: box.text, as: field === "explain" ? "draft" : "typing" };
  const opened = at(before, field === "message" ? undefined : page);
  const typed = withPlace(isKey ? perform(opened, ...joins, writes) : opened, {
    editor: { ...slot, text: "" },
    typed: box.text,
  });
  return box.done ? at(typed) : typed;
}

/** A text question's box is its answer, so the text leaves it. */
function clearQuestion(questionnaire: Questionnaire, page: number): Questionnaire {
  const question = questionnaire.call.questions[page];
  const box = question && isTextQuestion(question) ? [customSlot(question, page)] : [];
  const emptied = box.map((slot): Gesture => ({ kind: "pickText", slot, text: "" }));
  return perform(questionnaire, ...emptied, { kind: "clearQuestion", page });
}

function chat(questionnaire: Questionnaire, point = ""): Questionnaire {
  const text = joined([textIn(questionnaire.answers, MESSAGE_SLOT), point]);
  const sent: Gesture[] = [
    { kind: "write", slot: MESSAGE_SLOT, text },
    { kind: "write", slot: POINT_SLOT, from: point, text: "" },
  ];
  return redirect(point.trim() ? perform(questionnaire, ...sent) : questionnaire, true);
}

/** Nothing ends if the screen drew other answers. */
export function endFromBoxes(
  open: Questionnaire,
  intent: IntentOf<"submit" | "decline" | "chatAbout">,
  { picksTexts }: Abilities,
  notice: Place["notice"],
): Questionnaire {
  const here = at(open, "page" in intent ? intent.page : undefined);
  const questionnaire = intent.shown ? withPlace(here, { change: undefined }) : here;
  const saved = asShownInBoxes(questionnaire, picksTexts);
  if (intent.shown && differingPages(sentParts(saved), intent.shown).length > 0) {
    return withPlace(questionnaire, { change: "told" });
  }
  if (intent.kind === "decline") return { ...saved, ending: "declined" };
  if (intent.kind === "chatAbout") {
    return offersChat(open) && open.call.questions[intent.page] ? chat(saved, intent.point) : open;
  }
  const submitted = submit(saved);
  if (!submitted.ending) return { ...questionnaire, place: submitted.place };
  // An empty submit may be a stray tap, so it warns first. The exception is a lone optional text question, which has no
  // other way to be skipped.
  const { call } = saved;
  const isMeant =
    notice === "none" || (call.questions.length === 1 && call.questions.every(isTextQuestion) && emptyTextSkips(call));
  return holdsInput(saved) || isMeant ? submitted : withPlace(questionnaire, { notice: "none" });
}

export function actAnywhere(
  questionnaire: Questionnaire,
  intent: IntentOf<"clearQuestion" | "type" | "explainOption" | "edit" | "check" | "checkNone">,
  { explains }: Abilities,
): Questionnaire {
  const { call, answers } = questionnaire;
  switch (intent.kind) {
    case "edit": {
      const { edit } = intent;
      const page = "page" in edit ? edit.page : isOfWholeCall(edit.slot) ? -1 : edit.slot.page;
      return at({ ...questionnaire, answers: applyLogged(call, answers, intent) }, page);
    }
    case "type":
      return intent.field === "explain" && !explains ? questionnaire : type(questionnaire, intent);
    case "clearQuestion":
      return clearQuestion(at(questionnaire, intent.page), intent.page);
    case "explainOption": {
      const slot: Slot = { field: "explain", page: intent.page, row: intent.row };
      const isOffered = explains && offersField(call, slot);
      return isOffered ? requestExplanation(at(questionnaire, slot.page), slot, intent.text) : questionnaire;
    }
    default:
      return perform(at(questionnaire, intent.page), intent);
  }
}
