import { type ExtensionContext, getMarkdownTheme } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import type { ShownView } from "../../protocol/host/shown-view.ts";
import { collapsedRow, Panel, paintNow } from "../panel/index.ts";
import { isUserBusy, waitOnDoorstep } from "./doorstep.ts";
import { Mount } from "./mount.ts";

interface Setting {
  ctx: ExtensionContext;
  tui: TUI;
  shown: ShownView;
  collapseKey: string;
  failed(error: unknown): void;
}

/** Keeps a questionnaire in pi's terminal, open or collapsed. Returns the function that takes it away. */
export function showPanel({ ctx, tui, shown, collapseKey, failed }: Setting): () => void {
  let leave = (): void => {};
  let isHidden: boolean | undefined;
  const panel = new Panel({
    tui,
    theme: ctx.ui.theme,
    markdownTheme: getMarkdownTheme(),
    shown,
    collapseKey,
    onCollapse: () => collapse(false),
  });

  /** The countdown runs only while the questions are in view. */
  function report(collapsed: boolean): void {
    if (collapsed !== isHidden && shown.view.countdown) void shown.send({ kind: "collapse", collapsed });
    isHidden = collapsed;
  }

  function open(): void {
    // The theme may have changed while the panel was away.
    panel.invalidate();
    const mount = new Mount(ctx, tui, panel, clip(cleanLine(shown.view.title), 120), {
      covered(isCovered) {
        report(isCovered);
        if (!isCovered) queueMicrotask(() => paintNow(tui));
      },
      dropped: () => collapse(true),
      failed,
    });
    leave = () => mount.remove();
  }

  function collapse(opensItself: boolean): void {
    leave();
    report(true);
    const row: Parameters<typeof waitOnDoorstep>[0]["row"] = (theme, width) =>
      collapsedRow(shown.view, collapseKey, theme, width);
    leave = waitOnDoorstep({ ctx, tui, key: collapseKey, opensItself, row, open });
  }

  shown.onChange = () => paintNow(tui);
  if (isUserBusy(ctx, tui)) collapse(true);
  else open();
  return () => {
    shown.onChange = undefined;
    leave();
  };
}
