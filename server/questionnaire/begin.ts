import type { Call } from "../../protocol/schemas/call.ts";
import { visit } from "./navigation.ts";
import { type Questionnaire, recommendedRows } from "./state.ts";

export function begin(call: Call): Questionnaire {
  const replies = call.questions.map((question) => ({
    cursor: recommendedRows(question)[0] ?? 0,
    selected: [],
    custom: "",
    none: false,
    notes: {},
  }));
  const blank = { message: "", drafts: {}, filter: "", explanations: [], editorsOpened: 0 };
  const state = { page: 0, replies, reviewCursor: 0, revising: false, collapsed: false, ...blank };
  return visit({ call, state }, 0);
}
