import type { PaneName } from "./panes.ts";

export type Target = { kind: "tab"; page: number } | { kind: "row"; id: number } | { kind: "pane"; name: PaneName };

/** Columns of one line, for the mouse. */
export interface Span {
  from: number;
  to: number;
  target: Target;
}

export type Zone = Span & { y: number };

export interface Line {
  text: string;
  spans?: Span[];
}

export const lineOf = (text: string, target: Target): Line => ({ text, spans: [{ from: 0, to: Infinity, target }] });

export const plain = (texts: string[]): Line[] => texts.map((text) => ({ text }));
