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

/**
 * pi paints right after a key, which is wasted when the key changes nothing until the sidecar answers. This puts that
 * frame off by 16 ms, and the patch's `paintNow` takes its place.
 */
export function paintLater(tui: Pick<TUI, "requestRender">): void {
  if (!("lastRenderAt" in tui)) return;
  // pi asks for its frame once the key is handled, and draws it on the tick after this one.
  process.nextTick(() => {
    Object.assign(tui, { renderRequested: false, lastRenderAt: performance.now() });
    process.nextTick(() => tui.requestRender());
  });
}
