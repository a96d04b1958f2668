export { collapsedRow } from "./draw/collapsed-row.ts";
export { Keyboard, type KeyTarget } from "./input/keyboard.ts";
export { type Keystroke, keystrokesOf, textOf } from "./input/keystrokes.ts";
export { paintNow } from "./paint-now.ts";
export { Panel } from "./panel.ts";
export { rehearse } from "./rehearse.ts";
export type { PanelTheme } from "./theme.ts";
export { isWithdrawal } from "./withdrawn.ts";
