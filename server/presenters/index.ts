import type { Presenter } from "../../protocol/schemas/methods.ts";
import { presentDialogs } from "./dialogs/index.ts";
import { presentForm } from "./form.ts";
import type { Presentation, ShownAsk } from "./presenter.ts";
import { presentView } from "./view.ts";

export const PRESENTERS: Record<Presenter["presents"], ((ask: ShownAsk) => Presentation) | undefined> = {
  view: presentView,
  dialogs: presentDialogs,
  form: presentForm,
  nothing: undefined,
};
