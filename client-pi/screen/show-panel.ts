import { join } from "node:path";
import { type ExtensionAPI, getAgentDir, getMarkdownTheme, type Theme } from "@mariozechner/pi-coding-agent";
import { type Component, type Focusable, getKeybindings, type OverlayHandle, type TUI } from "@mariozechner/pi-tui";
import { collapsedRow, type HostTools, Panel, paintNow, WaitingList } from "../../client/panel/index.ts";
import type { ShownView } from "../../client/sidecar/shown-view.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { focusIn, isSuspended } from "../compat/pi-tui.ts";
import { blockedOn, newApi, stacksDialogs } from "../compat/pi-versions.ts";
import { ownDialog } from "../waits/other-dialogs.ts";
import { isUserBusy, LOOK_MS, type PiTerminal, showBanner } from "./banner.ts";
import type { PiQueue } from "./pi-queue.ts";

interface ShowOptions extends PiTerminal {
  pi: ExtensionAPI;
  tui: TUI;
  shown: ShownView;
  failed(error: unknown): void;
}

export interface ShownPanel {
  shown: ShownView;
  /** `open` is in the place of pi's editor. `putAside` if the user has seen the panel, and collapsed it. */
  place: "open" | "putAside" | "away";
}

/** The folder, the editor and the `fd` of pi's own prompt. */
const hostToolsIn = ({ pi, ctx, tui }: ShowOptions): HostTools => ({
  cwd: ctx.cwd,
  editorCommand: () => newApi(pi).getSettings?.().externalEditor,
  toolsFolder: join(getAgentDir(), "bin"),
  async lendTerminal(work) {
    tui.stop();
    try {
      return await work("inherit");
    } finally {
      tui.start();
      tui.requestRender(true);
    }
  },
});

/** The panel in the place of pi's editor, until `remove`. `outOfSight` if pi put its editor back over it, or may have. */
function mount({ ctx, tui, shown, failed }: ShowOptions, panel: Panel, outOfSight: () => void) {
  const { ui } = ctx;
  let done: (() => void) | undefined;
  let looking: NodeJS.Timeout | undefined;
  let isRemoved = false;
  let wasCovered = false;
  /** The focus as pi last set it. `panel` can't tell, since it gives up its own focus before it is removed. */
  let hasFocus = false;
  let zoom: OverlayHandle | undefined;
  /** The panel's height when it is not zoomed. */
  let height = 0;

  const drawn = {
    render: (width: number) => panel.render(width),
    invalidate: () => panel.invalidate(),
    handleMouse: panel.handleMouse.bind(panel),
  };
  const component: Component & Focusable & Pick<Panel, "capturesViewportInput"> = {
    ...drawn,
    get capturesViewportInput() {
      return panel.capturesViewportInput;
    },
    get focused() {
      return panel.focused && !isRemoved;
    },
    set focused(focused) {
      hasFocus = focused;
      if (isRemoved) {
        if (focused) queueMicrotask(giveEditorBack);
        return;
      }
      clearInterval(looking);
      if (focused) {
        panel.focus(wasCovered);
        queueMicrotask(() => paintNow(tui));
      } else {
        wasCovered = true;
        looking = setInterval(() => focusIn(tui) !== "other" && outOfSight(), LOOK_MS);
        panel.focused = false;
      }
      // pi is in the middle of moving its focus.
      queueMicrotask(followZoom);
    },
    render(width) {
      if (isRemoved) return [];
      // At its old height, so that the transcript stays where it is.
      const lines = panel.isZoomed ? Array<string>(height).fill("") : panel.render(width);
      height = lines.length;
      return lines;
    },
    handleInput(data) {
      if (isRemoved) return;
      // What the question is about is often in a tool's folded output.
      if (getKeybindings().matches(data, "app.tools.expand")) ui.setToolsExpanded(!ui.getToolsExpanded());
      else panel.handleInput(data);
    },
  };

  /** A zoomed panel is drawn over all of pi, and keeps its place and the keys underneath. */
  function followZoom(): void {
    if (component.focused && panel.isZoomed) {
      zoom ??= tui.showOverlay(drawn, { nonCapturing: true, width: "100%", row: 0, col: 0 });
    } else {
      zoom?.hide();
      zoom = undefined;
    }
  }

  /** pi restores the text that its editor had when the panel opened, which may be older than what it holds now. */
  function giveEditorBack(): void {
    const text = ui.getEditorText();
    done?.();
    if (ui.getEditorText() !== text) ui.setEditorText(text);
  }

  function remove(): void {
    if (isRemoved) return;
    const mayCloseAnother = !hasFocus && !stacksDialogs(ctx) && focusIn(tui) !== "editor";
    isRemoved = true;
    panel.focused = false;
    followZoom();
    clearInterval(looking);
    if (!mayCloseAnother) giveEditorBack();
  }

  const fail = (error: unknown) => isRemoved || failed(error);
  // Nobody waits for the answer to a pending one.
  const blocked = shown.view.pending ? undefined : blockedOn(clip(cleanLine(shown.view.title), 120));
  const show = async (): Promise<void> =>
    ownDialog(
      ui.custom<void>((_tui, _theme, _keys, close) => {
        done = close;
        return component;
      }, blocked),
    );
  show().then(() => fail("pi did not show it"), fail);
  return { followZoom, remove };
}

/** Keeps a questionnaire in pi's terminal, open or collapsed, until it is done or the screen is `cleared`. */
export function showPanel(options: ShowOptions, queue: PiQueue, cleared: AbortSignal): ShownPanel {
  const { ctx, tui, keyboard, shown, collapseKey } = options;
  const state: ShownPanel = { shown, place: "away" };
  let followZoom = (): void => {};
  let leave = (): void => {};
  const panel = new Panel({
    tui,
    theme: ctx.ui.theme,
    markdownTheme: getMarkdownTheme(),
    shown,
    keyboard,
    hostTools: hostToolsIn(options),
    collapseKey,
    onCollapse: () => collapse(false),
    onZoom: () => followZoom(),
    onList: list,
    onDone: remove,
    onFault: failed,
  });

  function leaveFor(id?: string): void {
    panel.leave();
    queue.open(id).catch(() => panel.leave(false));
  }

  function list(): void {
    const rows = () => queue.rows;
    const back = (): void => panel.showList(undefined);
    const open = (id: string): void => (id === shown.id ? back() : leaveFor(id));
    const requestRender = (): void => tui.requestRender();
    panel.showList(new WaitingList({ theme: ctx.ui.theme, keyboard, rows, key: shown.id, open, back, requestRender }));
  }

  function remove(): void {
    cleared.removeEventListener("abort", remove);
    shown.onChange = undefined;
    panel.dispose();
    state.place = "away";
    leave();
  }

  function failed(error: unknown): void {
    remove();
    options.failed(error);
  }

  function open(): void {
    // The theme may have changed while the panel was away.
    panel.invalidate();
    state.place = "open";
    ({ followZoom, remove: leave } = mount({ ...options, failed }, panel, () => collapse(true)));
  }

  function collapse(opensItself: boolean): void {
    state.place = opensItself ? "away" : "putAside";
    leave();
    // A collapsed pending questionnaire is put away, so that it does not hold up a call that waits.
    if (shown.view.pending) leaveFor();
    const row = (theme: Theme, width: number): string => collapsedRow(shown.view, collapseKey, theme, width);
    leave = showBanner({ ...options, opensItself, row, open });
  }

  cleared.addEventListener("abort", remove);
  // Another extension may give the terminal away under an open panel. A countdown's next tick notices.
  shown.onChange = () => (panel.focused && !panel.isAway && isSuspended(tui) ? collapse(true) : paintNow(tui));
  if (isUserBusy(options)) collapse(true);
  else open();
  return state;
}
