export { collapsedRow } from "./draw/collapsed-row.ts";
export { StrayKeys } from "./input/stray-keys.ts";
export { paintNow } from "./paint-now.ts";
export { Panel } from "./panel.ts";
export { rehearse } from "./rehearse.ts";
export type { PanelTheme } from "./theme.ts";
