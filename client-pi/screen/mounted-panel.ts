import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { type Component, type Focusable, getKeybindings, type OverlayHandle, type TUI } from "@mariozechner/pi-tui";
import { type Panel, paintNow } from "../../client/panel/index.ts";
import { focusIn } from "../compat/pi-tui.ts";
import { blockedOn, stacksDialogs } from "../compat/pi-versions.ts";
import { LOOK_MS } from "./banner.ts";

interface Listener {
  /** pi put its editor back over the panel, or may have. */
  outOfSight(): void;
  failed(error: unknown): void;
}

/** The panel in the place of pi's editor, from when it opens until it is collapsed or closed. */
export class MountedPanel implements Component, Focusable {
  readonly #ctx: ExtensionContext;
  readonly #tui: TUI;
  readonly #panel: Panel;
  readonly #listener: Listener;
  #done: (() => void) | undefined;
  #looking: NodeJS.Timeout | undefined;
  #removed = false;
  #wasCovered = false;
  /** As pi last told it. The panel gives up its own focus before it is removed. */
  #hasFocus = false;
  #zoom: OverlayHandle | undefined;
  /** Of the panel in its own place. */
  #height = 0;

  /** With no `label`, nobody waits for the answer. */
  constructor(ctx: ExtensionContext, tui: TUI, panel: Panel, label: string | undefined, listener: Listener) {
    this.#ctx = ctx;
    this.#tui = tui;
    this.#panel = panel;
    this.#listener = listener;
    const fail = (error: unknown): void => this.#fail(error);
    const factory: Parameters<typeof ctx.ui.custom>[0] = (_tui, _theme, _keys, done) => {
      this.#done = () => done(undefined);
      return this;
    };
    const show = async (): Promise<unknown> =>
      ctx.ui.custom(factory, label === undefined ? undefined : blockedOn(label));
    show().then(() => fail("pi did not show it"), fail);
  }

  get focused(): boolean {
    return this.#panel.focused && !this.#removed;
  }

  set focused(focused: boolean) {
    this.#hasFocus = focused;
    if (this.#removed) {
      if (focused) queueMicrotask(() => this.#giveEditorBack());
      return;
    }
    clearInterval(this.#looking);
    if (focused) {
      this.#panel.focus(this.#wasCovered);
      queueMicrotask(() => paintNow(this.#tui));
    } else {
      this.#wasCovered = true;
      this.#looking = setInterval(() => focusIn(this.#tui) !== "other" && this.#listener.outOfSight(), LOOK_MS);
      this.#panel.focused = false;
    }
    // pi is in the middle of moving its focus.
    queueMicrotask(() => this.followZoom());
  }

  /** A zoomed panel is drawn over all of pi, and keeps its place and the keys underneath. */
  followZoom(): void {
    if (!this.focused || !this.#panel.isZoomed) {
      this.#zoom?.hide();
      this.#zoom = undefined;
      return;
    }
    const cover = {
      render: (width: number) => this.#panel.render(width),
      invalidate: () => this.invalidate(),
      handleMouse: this.handleMouse.bind(this),
    };
    this.#zoom ??= this.#tui.showOverlay(cover, { nonCapturing: true, width: "100%", row: 0, col: 0 });
  }

  get capturesViewportInput(): boolean {
    return this.#panel.capturesViewportInput;
  }

  render(width: number): string[] {
    if (this.#removed) return [];
    // At its old height, so that the transcript stays where it is.
    if (this.#panel.isZoomed) return Array<string>(this.#height).fill("");
    const lines = this.#panel.render(width);
    this.#height = lines.length;
    return lines;
  }

  handleInput(data: string): void {
    if (this.#removed) return;
    const { ui } = this.#ctx;
    // What the question is about is often in a tool's folded output.
    if (getKeybindings().matches(data, "app.tools.expand")) ui.setToolsExpanded(!ui.getToolsExpanded());
    else this.#panel.handleInput(data);
  }

  handleMouse(event: Parameters<Panel["handleMouse"]>[0]): ReturnType<Panel["handleMouse"]> {
    return this.#panel.handleMouse(event);
  }

  invalidate(): void {
    this.#panel.invalidate();
  }

  remove(): void {
    if (this.#removed) return;
    const mayCloseAnother = !this.#hasFocus && !stacksDialogs(this.#ctx) && focusIn(this.#tui) !== "editor";
    this.#removed = true;
    this.#panel.focused = false;
    this.followZoom();
    clearInterval(this.#looking);
    if (!mayCloseAnother) this.#giveEditorBack();
  }

  /** pi restores the text that its editor had when the panel opened, which may be older than what it holds now. */
  #giveEditorBack(): void {
    const { ui } = this.#ctx;
    const text = ui.getEditorText();
    this.#done?.();
    if (ui.getEditorText() !== text) ui.setEditorText(text);
  }

  #fail(error: unknown): void {
    if (!this.#removed) this.#listener.failed(error);
  }
}
