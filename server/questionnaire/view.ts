import { imagesOn, isAnswered, isTextQuestion, pageAt, pagesOf, reviewPage } from "../../protocol/answers/sheet.ts";
import { optionsMatching } from "../../protocol/call/naming.ts";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { defined } from "../../protocol/plain-data.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Editor, LastTime, ShownQuestion, View } from "../../protocol/schemas/view.ts";
import { pageActions } from "./actions.ts";
import { imageOwner, shownImages } from "./images.ts";
import { memoize } from "./memoize.ts";
import { meaningOf, phraseIn, typingIn } from "./phrase.ts";
import { questionRows, reviewRows } from "./rows.ts";
import { cursorOf, openPage, pageCount, type Questionnaire } from "./state.ts";
import {
  cleanOptional,
  editorLabel,
  NOT_HERE,
  noticeOf,
  placeholderOf,
  REVIEW_TITLE,
  secretWarning,
  shownText,
  timeoutOutcome,
  whatIsUnsent,
} from "./wording.ts";

/** What a view shows besides the questionnaire's own state. */
export type AskStatus = Pick<View, "asker" | "folder" | "background" | "waiting" | "pending" | "countdown"> &
  Pick<Params<"ask">, "readByModel"> & {
    outlastsTimeout?: boolean;
    picksTexts?: boolean;
    /** By question. */
    lastTimes?: (LastTime | undefined)[];
  };

type Heading = Pick<ShownQuestion, "kind" | "title" | "context" | "required" | "reason">;

const REVIEW = { kind: "review", title: REVIEW_TITLE, required: false } as const;

export function textOf(question: Question): { tab: string; heading: Heading } {
  return memoize(question, [], () => ({
    tab: cleanLine(question.tab),
    heading: {
      kind: isTextQuestion(question) ? "text" : question.multiSelect ? "multi" : "single",
      title: cleanText(question.question),
      context: cleanOptional(question.context),
      required: !question.allowSkip,
      reason: cleanOptional(question.reason),
    },
  }));
}

const wholeCallText = ({
  call,
  answers,
  place,
}: Questionnaire): Pick<View, "callTitle" | "callDescription" | "message"> =>
  memoize(call, [answers.message, place.page === 0], () => ({
    callTitle: cleanLine(call.title ?? "") || undefined,
    callDescription: place.page === 0 ? cleanOptional(call.description) : undefined,
    message: shownText(answers.message),
  }));

function tabsOf(questionnaire: Questionnaire): View["tabs"] {
  const tabs = pagesOf(questionnaire).map(({ question, reply }): View["tabs"][number] => ({
    kind: "question",
    label: textOf(question).tab,
    answered: isAnswered(reply),
  }));
  if (pageCount(questionnaire.call) === 1) return tabs;
  return [...tabs, { kind: "review", label: "Review", answered: tabs.every(({ answered }) => answered) }];
}

function editorOf(questionnaire: Questionnaire): Editor | undefined {
  const { call, place } = questionnaire;
  const { editor } = place;
  if (!editor) return undefined;
  const messageRow = place.page === reviewPage(call) ? reviewPage(call) : undefined;
  const editedRow = editor.field === "message" ? messageRow : editor.row;
  const phrase = phraseIn(questionnaire);
  const earlier = phrase && meaningOf(questionnaire, phrase) === "words" ? phrase.phrase.earlier : undefined;
  return memoize(editor, [], () => {
    const text = cleanText(editor.text);
    const page = editor.field === "custom" ? pageAt(questionnaire, editor.page) : undefined;
    return defined({
      id: place.editorsOpened,
      field: editor.field,
      row: editor.field === "filter" ? undefined : phrase ? cursorOf(questionnaire) : editedRow,
      label: editorLabel(questionnaire, editor),
      text,
      exactText: text === editor.text ? undefined : Buffer.from(editor.text).toString("base64"),
      placeholder: page && placeholderOf(page),
      secret: page?.question.secret,
      phrase: phrase && true,
      earlier: cleanOptional(earlier),
    });
  });
}

function unmatchedNotice(questionnaire: Questionnaire): string | undefined {
  const { filter } = questionnaire.place;
  const [page, phrase] = [openPage(questionnaire), phraseIn(questionnaire)];
  const isUnmatched = phrase
    ? meaningOf(questionnaire, phrase) === "nothing"
    : page && filter !== "" && optionsMatching(page.question, filter).length === 0;
  if (!isUnmatched) return undefined;
  if (page?.question.readOnly) return NOT_HERE;
  return page ? "No option matches." : "This page takes no text.";
}

export function viewOf(questionnaire: Questionnaire, status: AskStatus, explains: boolean): View {
  const { place } = questionnaire;
  const page = openPage(questionnaire);
  const rows = page ? questionRows(questionnaire, page, explains) : reviewRows(questionnaire);
  const focused = cursorOf(questionnaire);
  const cursor = rows.findIndex(({ id }) => id === focused);
  const { notice, noticeParts } = noticeOf(questionnaire, true, status.picksTexts);
  const { omit, waitKind, readOnly } = questionnaire.call.questions[0] ?? {};
  const { readByModel: _, outlastsTimeout: _outlasts, picksTexts: _picks, lastTimes, ...shownStatus } = status;
  return defined({
    ...shownStatus,
    ...wholeCallText(questionnaire),
    omit,
    waitKind,
    readOnly,
    lastTime: lastTimes?.[place.page],
    secret: page?.question.secret,
    secretWarning: page && secretWarning(page.question, status),
    timeoutOutcome: status.countdown && timeoutOutcome(questionnaire, status),
    tabs: tabsOf(questionnaire),
    page: place.page,
    ...(page ? textOf(page.question).heading : REVIEW),
    rows,
    cursor: Math.max(0, cursor),
    filter: cleanLine(place.filter) || undefined,
    typing: typingIn(questionnaire),
    editor: editorOf(questionnaire),
    images: shownImages(imagesOn(questionnaire.answers, imageOwner(questionnaire) ?? -1)),
    unsent: whatIsUnsent(questionnaire),
    notice: notice ?? unmatchedNotice(questionnaire),
    noticeParts,
    actions: pageActions(questionnaire),
  });
}
