import type { View } from "../../protocol/schemas/view.ts";
import { diff } from "../../protocol/view.ts";
import { withImageActions } from "../questionnaire/images.ts";
import { refreshEditor } from "../questionnaire/reduce.ts";
import { viewOf } from "../questionnaire/view.ts";
import type { Presentation, PresenterInput } from "./presenter.ts";

/** Pushes the view to the host, then a patch for each change. */
export function presentView({ ask, host, presenter }: PresenterInput): Presentation {
  const { id } = ask;
  // An editor that is already open starts from its draft. Later drafts are not echoed.
  const first = ask.entry;
  const resumedEditor = refreshEditor(first).state.editor;
  function project(): View {
    const { call, state } = ask.entry;
    const editor = state.editor === first.state.editor ? resumedEditor : state.editor;
    const plain = viewOf({ call, state: { ...state, editor } }, ask.status, presenter.explains ?? false);
    return presenter.attachesImages ? withImageActions(plain, ask.entry) : plain;
  }

  let view = project();
  let revision = 0;
  host.notify("view/open", { id, revision, view, sequence: first.sequence });
  return {
    refresh() {
      const next = project();
      const patch = diff(view, next);
      view = next;
      if (patch.length > 0) host.notify("view/patch", { id, revision: ++revision, patch });
    },
    sync: () => ({ revision, view }),
    close: (ending) => host.notify("view/close", { id, ending }),
  };
}
