import { getMarkdownTheme, type Theme } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import { collapsedRow, Panel, paintNow } from "../../client/panel/index.ts";
import type { ShownView } from "../../client/sidecar/shown-view.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { isSuspended } from "../compat/pi-tui.ts";
import { MountedPanel } from "./mounted-panel.ts";
import { isUserBusy, type PiTerminal, showPendingBanner } from "./pending-banner.ts";

interface ShowOptions extends PiTerminal {
  tui: TUI;
  shown: ShownView;
  /** Aborts when the session leaves pi's screen. */
  cleared: AbortSignal;
  failed(error: unknown): void;
}

/** Keeps a questionnaire in pi's terminal, open or collapsed, until it is done. */
export function showPanel(options: ShowOptions): void {
  const { ctx, tui, keyboard, shown, collapseKey, cleared } = options;
  let leave = (): void => {};
  const panel = new Panel({
    tui,
    theme: ctx.ui.theme,
    markdownTheme: getMarkdownTheme(),
    shown,
    keyboard,
    collapseKey,
    onCollapse: () => collapse(false),
    onDone: remove,
    onFault: failed,
  });

  function remove(): void {
    cleared.removeEventListener("abort", remove);
    shown.onChange = undefined;
    panel.dispose();
    leave();
  }

  function failed(error: unknown): void {
    remove();
    options.failed(error);
  }

  function open(): void {
    // The theme may have changed while the panel was away.
    panel.invalidate();
    const label = clip(cleanLine(shown.view.title), 120);
    const mount = new MountedPanel(ctx, tui, panel, label, { outOfSight: () => collapse(true), failed });
    leave = () => mount.remove();
  }

  function collapse(opensItself: boolean): void {
    leave();
    const row = (theme: Theme, width: number): string => collapsedRow(shown.view, collapseKey, theme, width);
    leave = showPendingBanner({ ...options, opensItself, row, open });
  }

  cleared.addEventListener("abort", remove);
  // Another extension may give the terminal away under an open panel. A countdown's next tick notices.
  shown.onChange = () => (panel.focused && isSuspended(tui) ? collapse(true) : paintNow(tui));
  if (isUserBusy(options)) collapse(true);
  else open();
}
