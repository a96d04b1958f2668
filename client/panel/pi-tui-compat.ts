import type { TUI } from "@mariozechner/pi-tui";
import * as piTui from "@mariozechner/pi-tui";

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

/** pi holds `requestRender` for 16 ms after a key, which is when the sidecar's patch arrives. This paints at once. */
export function paintNow(tui: Pick<TUI, "requestRender">): void {
  const renderer = tui as Renderer;
  if (typeof renderer.renderNow === "function") {
    renderer.renderNow();
  } else if (typeof renderer.doRender === "function" && "renderTimer" in renderer && hasKnownPacing(renderer)) {
    // What `renderNow` does, for the pi-tui that predates it.
    clearTimeout(renderer.renderTimer);
    // Where a field is read-only, an assignment would throw.
    Reflect.set(renderer, "renderTimer", undefined);
    Reflect.set(renderer, "renderRequested", false);
    Reflect.set(renderer, "lastRenderAt", performance.now());
    renderer.doRender();
  } else {
    tui.requestRender();
  }
}

type WithClipboard = { getNativeClipboard?(): { getImage(): Promise<Uint8Array | null | undefined> } | undefined };

/** Only the new line's pi-tui reads a clipboard. */
export const nativeClipboardImage = async (): Promise<Uint8Array | null | undefined> =>
  (piTui as WithClipboard).getNativeClipboard?.()?.getImage();
