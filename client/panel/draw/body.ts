// All that stands between the header and the hints.
import type { PanelTheme } from "../theme.ts";
import { DIVIDER_WIDTH } from "./arrange.ts";
import { REST_INDENT } from "./arrangement.ts";
import { fitted, padded, spaces } from "./columns.ts";
import { aroundCursor } from "./field.ts";
import type { Heights, Part } from "./heights.ts";
import { type List, listHeight } from "./list.ts";
import { type Line, lineOf, plain } from "./mouse-zones.ts";
import { type PageDrawing, TEXTS } from "./page.ts";
import { NO_LINES } from "./pane.ts";
import type { PaneName, Panes } from "./panes.ts";
import type { ExtraLines, Frame } from "./wanted-heights.ts";

export type Parts = Partial<Record<Part, Line[]>>;

interface Body {
  view: Frame["view"];
  page: PageDrawing;
  extras: ExtraLines;
  heights: Heights;
  width: number;
}

function sideBySide(list: Line[], pane: string[], listWidth: number, height: number, bar: string): Line[] {
  const edge = listWidth + DIVIDER_WIDTH - 2;
  return Array.from({ length: height }, (_, at) => {
    const { text = "", spans = [] } = list[at] ?? {};
    return {
      text: `${padded(fitted(text, edge), edge)}${bar} ${pane[at] ?? ""}`,
      spans: [
        ...spans.map((span) => ({ ...span, to: edge })),
        { from: edge, to: Infinity, target: { kind: "pane", name: "detail" } },
      ],
    };
  });
}

export function bodyParts(body: Body, list: List, { named }: Panes, theme: PanelTheme): Parts {
  const { view, page, extras, heights, width } = body;
  const { arrangement } = page;
  const { pane: place, listWidth, detailWidth, hasRestUnderList } = arrangement.measures;
  const row = view.rows[view.cursor];
  const subject = `${view.page} ${row?.id} ${row?.explanation?.request}`;
  const restHeight = hasRestUnderList ? Math.max(0, heights.list - listHeight(view, page, extras.fieldInList) - 1) : 0;
  for (const name of TEXTS) named[name].show(String(view.page), page.texts[name], heights[name]);
  named.rest.show(subject, row && restHeight > 0 ? arrangement.rest(row) : NO_LINES, restHeight);
  const detail = row && place !== "none" ? arrangement.detail(row) : NO_LINES;
  named.detail.show(subject, detail, place === "below" ? heights.detail : heights.list);

  const drawn = (name: PaneName, room: number, lead = ""): Line[] =>
    named[name].draw(room, theme).map((text) => lineOf(lead + text, { kind: "pane", name }));
  const bar = theme.fg("borderMuted", "│");
  const rows = list.draw(view, page, extras.fieldInList, heights.list);
  const rest = drawn("rest", listWidth - REST_INDENT, spaces(REST_INDENT));
  const left = [...rows, { text: "" }, ...rest];
  return {
    background: drawn("background", width),
    intro: drawn("intro", width),
    question: drawn("question", width),
    context: drawn("context", width),
    lastTime: plain(extras.lastTime),
    list:
      place === "beside" ? sideBySide(left, named.detail.draw(detailWidth, theme), listWidth, heights.list, bar) : rows,
    detail: place === "below" ? drawn("detail", detailWidth, `  ${bar} `) : [],
    images: plain(extras.images),
    saved: plain(extras.saved),
    field: plain(extras.fieldBelow ? aroundCursor(extras.fieldBelow, heights.field) : []),
    notice: plain(extras.notice),
  };
}
