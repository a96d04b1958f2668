import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useTapGuard } from "./hooks.ts";

interface Props {
  title: string;
  /** The button that goes ahead. */
  action: { name: string; isDanger?: boolean; run(): void };
  onClose(): void;
  children: ComponentChildren;
}

/** Asks before an action. The focus starts on a box or on Cancel, so a stray key ends nothing. */
export function Dialog({ title, action, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [id, guard] = [useId(), useTapGuard()];
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function goAhead(): void {
    dialog.current?.close();
    action.run();
  }
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      <div class="body">{children}</div>
      <div class={`buttons ${guard}`}>
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button type="button" class={`button ${action.isDanger ? "danger" : "primary"}`} onClick={goAhead}>
          {action.name}
        </button>
      </div>
    </dialog>
  );
}
