export { collapsedRow } from "./draw/collapsed-row.ts";
export { paintNow } from "./paint-now.ts";
export { Panel } from "./panel.ts";
export type { PanelTheme } from "./theme.ts";
