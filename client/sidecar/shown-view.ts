import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { View } from "../../protocol/schemas/view.ts";

export type ViewClosing = Omit<Params<"view/close">, "id">;

/** One questionnaire as a view host holds it. The same object carries on across a restart of the sidecar. */
export interface ShownView {
  readonly id: string;
  /** Patches replace what they change and share the rest, so drawing can be cached by identity. */
  readonly view: View;
  /**
   * Resolves once the sidecar has applied the intent, or the view has closed. Never rejects. A move of the cursor may
   * be in `view` as soon as this returns, with no call of `onChange`.
   */
  send(intent: Intent): Promise<void>;
  /** Resolves with a sentence for the person if the image was not attached. Never rejects. */
  attach(path: string, name?: string): Promise<string | undefined>;
  /** The countdown runs only while this was last told `true`. */
  reportVisible(isVisible: boolean): void;
  /** Saves what was typed into the last editor after the view closed. */
  keepLateDraft(editor: number, text: string): void;
  /** Set by whoever draws. Called after each change of `view`. */
  onChange?: () => void;
  /** Aborts when the questionnaire leaves the screen. */
  readonly closed: AbortSignal;
  /** Once closed: how it ended, if it did, and where. */
  readonly closing: ViewClosing;
}
