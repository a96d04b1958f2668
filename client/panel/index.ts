export { isWithdrawal } from "../../protocol/result/summary.ts";
export { collapsedRow } from "./draw/collapsed-row.ts";
export { Keyboard, type KeyTarget, TOO_SOON, WORDS_IN_A_LIST } from "./input/keyboard.ts";
export { type Keystroke, keystrokesOf, textOf } from "./input/keystrokes.ts";
export { type Effect, StrayWords } from "./input/stray-words.ts";
export { Panel } from "./panel.ts";
export { paintNow } from "./pi-tui-compat.ts";
export type { PanelTheme } from "./theme.ts";
export { warmUpPanel } from "./warm-up.ts";
