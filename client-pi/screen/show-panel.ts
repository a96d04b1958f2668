import { type ExtensionAPI, getMarkdownTheme, type Theme } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import type { WaitingRow } from "../../client/inbox/waiting-everywhere.ts";
import { collapsedRow, Panel, paintNow, WaitingList } from "../../client/panel/index.ts";
import type { ShownView } from "../../client/sidecar/shown-view.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { isSuspended } from "../compat/pi-tui.ts";
import { isUserBusy, type PiTerminal, showBanner } from "./banner.ts";
import { hostToolsIn } from "./host-tools.ts";
import { MountedPanel } from "./mounted-panel.ts";
import type { PiQueue } from "./pi-queue.ts";

interface ShowOptions extends PiTerminal {
  pi: ExtensionAPI;
  tui: TUI;
  shown: ShownView;
  queue: PiQueue;
  /** Aborts when the session leaves pi's screen. */
  cleared: AbortSignal;
  /** The panel has taken the place of pi's editor, or given it back. */
  onOpen(isOpen: boolean): void;
  /** The user has seen the panel, and collapsed it. */
  onPutAside(): void;
  failed(error: unknown): void;
}

/** Keeps a questionnaire in pi's terminal, open or collapsed, until it is done. */
export function showPanel(options: ShowOptions): void {
  const { pi, ctx, tui, keyboard, shown, collapseKey, cleared, onOpen } = options;
  let mounted: MountedPanel | undefined;
  let leave = (): void => {};
  const panel = new Panel({
    tui,
    theme: ctx.ui.theme,
    markdownTheme: getMarkdownTheme(),
    shown,
    keyboard,
    hostTools: hostToolsIn(pi, ctx, tui),
    collapseKey,
    onCollapse: () => collapse(false),
    onZoom: () => mounted?.followZoom(),
    onList: list,
    onDone: remove,
    onFault: failed,
  });

  function leaveFor(id?: string): void {
    panel.leave();
    options.queue.open(id).catch(() => panel.leave(false));
  }

  function list(): void {
    const rows = (): WaitingRow[] => options.queue.rows;
    const back = (): void => panel.showList(undefined);
    const open = (id: string): void => (id === shown.id ? back() : leaveFor(id));
    const requestRender = (): void => tui.requestRender();
    panel.showList(new WaitingList({ theme: ctx.ui.theme, keyboard, rows, key: shown.id, open, back, requestRender }));
  }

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
    const label = shown.view.pending ? undefined : clip(cleanLine(shown.view.title), 120);
    onOpen(true);
    mounted = new MountedPanel(ctx, tui, panel, label, { outOfSight: () => collapse(true), failed });
    leave = () => {
      onOpen(false);
      mounted?.remove();
    };
  }

  function collapse(opensItself: boolean): void {
    leave();
    if (!opensItself) options.onPutAside();
    // It must not hold up a call that waits.
    if (shown.view.pending) leaveFor();
    const row = (theme: Theme, width: number): string => collapsedRow(shown.view, collapseKey, theme, width);
    leave = showBanner({ ...options, opensItself, row, open });
  }

  cleared.addEventListener("abort", remove);
  // Another extension may give the terminal away under an open panel. A countdown's next tick notices.
  shown.onChange = () => (panel.focused && !panel.isAway && isSuspended(tui) ? collapse(true) : paintNow(tui));
  if (isUserBusy(options)) collapse(true);
  else open();
}
