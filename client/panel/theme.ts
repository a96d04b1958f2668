import type { MarkdownTheme } from "@mariozechner/pi-tui";

export type Colour = "accent" | "border" | "borderMuted" | "success" | "warning" | "error" | "muted" | "dim";

/** The part of pi's theme that the panel uses. */
export interface PanelTheme {
  fg(colour: Colour, text: string): string;
  bg(colour: "selectedBg", text: string): string;
  bold(text: string): string;
}

export interface Themes {
  theme: PanelTheme;
  markdownTheme: MarkdownTheme;
}
