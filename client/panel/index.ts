export { collapsedRow } from "./draw/collapsed-row.ts";
export { Keyboard } from "./input/keyboard.ts";
export { isCollapseKey } from "./input/keys.ts";
export { keystrokesOf } from "./input/keystrokes.ts";
export { Panel } from "./panel.ts";
export { paintNow } from "./pi-tui-compat.ts";
export type { Surroundings } from "./surroundings.ts";
export type { PanelTheme } from "./theme.ts";
export { warmUpPanel } from "./warm-up.ts";
