import type { TUI } from "@mariozechner/pi-tui";

interface Renderer {
  renderNow?: unknown;
  doRender?: unknown;
  renderRequested?: unknown;
  renderTimer?: NodeJS.Timeout;
  lastRenderAt?: unknown;
}

/** Whether the private fields that pace pi-tui's frames are as we know them. If not, it keeps its own pace. */
const hasKnownPacing = (renderer: Renderer): boolean =>
  typeof renderer.renderRequested === "boolean" && typeof renderer.lastRenderAt === "number";

/** Where a field is read-only, `Object.assign` would throw. */
function markPainted(renderer: Renderer): void {
  Reflect.set(renderer, "renderRequested", false);
  Reflect.set(renderer, "lastRenderAt", performance.now());
}

/** pi holds `requestRender` for 16 ms after a key, which is when the sidecar's patch arrives. This paints at once. */
export function paintNow(tui: Pick<TUI, "requestRender">): void {
  const renderer = tui as Renderer;
  if (typeof renderer.renderNow === "function") {
    renderer.renderNow();
  } else if (typeof renderer.doRender === "function" && "renderTimer" in renderer && hasKnownPacing(renderer)) {
    // What `renderNow` does, for the pi-tui that predates it.
    clearTimeout(renderer.renderTimer);
    Reflect.set(renderer, "renderTimer", undefined);
    markPainted(renderer);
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
  if (!hasKnownPacing(tui as Renderer)) return;
  // pi asks for its frame once the key is handled, and draws it on the tick after this one.
  process.nextTick(() => {
    markPainted(tui as Renderer);
    process.nextTick(() => tui.requestRender());
  });
}
