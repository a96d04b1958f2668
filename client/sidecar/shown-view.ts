import type { Ending } from "../../protocol/schemas/details.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { View } from "../../protocol/schemas/view.ts";

/** One questionnaire as a view host holds it. The same object carries on across a restart of the sidecar. */
export interface ShownView {
  /** Patches replace what they change and share the rest, so drawing can be cached by identity. */
  readonly view: View;
  /** Resolves once `view` shows the intent's effect, or the view has closed. Never rejects. */
  send(intent: Intent): Promise<void>;
  /** The countdown runs only while this was last told `true`. */
  reportVisible(isVisible: boolean): void;
  /** Saves what was typed into the last editor after the view closed. */
  keepLateDraft(editor: number, text: string): void;
  /** Set by whoever draws. Called after each change of `view`. */
  onChange?: () => void;
  /** Aborts when the questionnaire leaves the screen. */
  readonly closed: AbortSignal;
  /** Once closed: how it ended, if it did. */
  readonly ending: Ending | undefined;
}
