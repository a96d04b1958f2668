import type { TUI } from "@mariozechner/pi-tui";

interface Renderer {
  renderNow?(): void;
  doRender?(): void;
  renderRequested?: boolean;
  renderTimer?: NodeJS.Timeout;
  lastRenderAt?: number;
}

/** pi holds `requestRender` for 16 ms after a key, which is when the sidecar's patch arrives. This paints at once. */
export function paintNow(tui: Pick<TUI, "requestRender">): void {
  const renderer = tui as Renderer;
  if (renderer.renderNow) {
    renderer.renderNow();
  } else if (renderer.doRender && "lastRenderAt" in renderer) {
    // What `renderNow` does, for the pi-tui that predates it.
    clearTimeout(renderer.renderTimer);
    Object.assign(renderer, { renderTimer: undefined, renderRequested: false, lastRenderAt: performance.now() });
    renderer.doRender();
  } else {
    tui.requestRender();
  }
}
