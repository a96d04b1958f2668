// The list of every key.
import { visibleWidth } from "@mariozechner/pi-tui";
import type { HelpSection } from "../input/key-hints.ts";
import type { PanelTheme } from "../theme.ts";
import { padded, spaces, wrapped } from "./columns.ts";

const GAP = 2;

function sectionLines({ title, entries }: HelpSection, width: number, theme: PanelTheme): string[] {
  const column = Math.min(Math.floor(width / 2), Math.max(...entries.map(({ keys }) => keys.length)) + GAP);
  const lines = entries.flatMap(({ keys, meaning }) => {
    const names = [...wrapped(keys, column - 1, (text) => theme.fg("accent", text))];
    const words = [...wrapped(meaning, width - column)];
    const length = Math.max(names.length, words.length);
    return Array.from({ length }, (_, at) => padded(names[at] ?? "", column) + (words[at] ?? ""));
  });
  return [theme.bold(title), ...lines];
}

/** The first section, with the others beside it where that takes fewer lines. */
export function helpLines(sections: HelpSection[], width: number, theme: PanelTheme): string[] {
  const stacked = (some: HelpSection[], room: number): string[] =>
    some.flatMap((section, at) => [...(at > 0 ? [""] : []), ...sectionLines(section, room, theme)]);
  const half = Math.floor((width - GAP) / 2);
  const [left, right] = [stacked(sections.slice(0, 1), half), stacked(sections.slice(1), half)];
  const edge = Math.max(...left.map(visibleWidth)) + GAP;
  const length = Math.max(left.length, right.length);
  const single = stacked(sections, width);
  if (single.length <= length) return single;
  return Array.from(
    { length },
    (_, at) => padded(left[at] ?? "", edge) + spaces(edge < half ? GAP : 0) + (right[at] ?? ""),
  );
}
