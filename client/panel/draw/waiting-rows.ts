// The list of who waits: one line for each on a wide screen, and two on a narrow one.
import { visibleWidth } from "@mariozechner/pi-tui";
import { clipStart } from "../../../protocol/clean-text.ts";
import {
  ageOf,
  kindOfRow,
  progressOf,
  projectOf,
  READ_ONLY_MARK,
  runOf,
} from "../../../protocol/result/waiting-words.ts";
import { withTilde } from "../../../protocol/state-folder/folders.ts";
import type { WaitingRow } from "../../inbox/waiting-everywhere.ts";
import type { Listed } from "../row-list.ts";
import type { PanelTheme } from "../theme.ts";
import { padded, shortened, spaces } from "./columns.ts";
import { clockOf, joined } from "./status.ts";

const ONE_LINE_FROM = 116;
const GAP = 2;
const MIN_FOLDER = 12;
/** On a narrower line, a read-only row's age would leave no room for its asker. */
const MARK_AND_AGE_FROM = 56;
const KIND_COLOURS = { question: "muted", reply: "muted", approval: "warning", plan: "success" } as const;
const MOST = { asker: 26, folder: 24 };

type ListedRow = Listed<WaitingRow>;

interface ListLayout {
  width: number;
  /** `first` is the number of the first row in view, and `last` the number of the whole list's last row. */
  first: number;
  last: number;
  /** Every row, in view or not. */
  listed: ListedRow[];
  cursor: string | undefined;
  now: number;
  theme: PanelTheme;
}

export const linesPerRow = (width: number): number => (width >= ONE_LINE_FROM ? 1 : 2);

/** The end of a path says the most, unless another row's path ends alike. */
function folderOf({ folder = "" }: ListedRow, width: number, { listed }: ListLayout): string {
  if (width < MIN_FOLDER / 2) return "";
  const folders = listed.map((row) => row.folder);
  const [path, project] = [withTilde(folder), projectOf(folder, folders)];
  const needsProject = visibleWidth(path) > width && project !== projectOf(folder);
  return shortened(needsProject ? project : clipStart(path, width), width);
}

/** The asker's name is shortened to make room for the label of its run. */
function askerOf(row: ListedRow, width: number, { listed }: ListLayout): string {
  const run = runOf(row, listed);
  return run
    ? joined([width > run.length + 2 && shortened(row.asker, width - run.length - 1), run], " ")
    : shortened(row.asker, width);
}

/** The progress is padded to `progressWidth`, so that the ages line up. */
function statusOf(row: ListedRow, { now, theme, width }: ListLayout, separator: string, progressWidth = 0): string {
  const trouble = row.isGone ? "no longer waits" : row.isAway ? "reconnecting" : row.isSilent && "does not reply";
  if (trouble) return theme.fg("warning", trouble);
  const progress = (progressOf(row) ?? "").padStart(progressWidth);
  return joined(
    [
      row.readOnly ? theme.fg("warning", READ_ONLY_MARK) : clockOf(row, theme),
      (!row.readOnly || width >= MARK_AND_AGE_FROM) && theme.fg("muted", ageOf(row, now)),
      progress && theme.fg(row.answered > 0 ? "success" : "dim", progress),
    ],
    separator,
  );
}

export function waitingLines(rows: ListedRow[], layout: ListLayout): string[] {
  const { width, first, last, cursor, theme } = layout;
  const indent = `▸ ${last}. `.length;
  const room = width - indent;
  const widest = (texts: string[]): number => Math.max(0, ...texts.map(visibleWidth));
  const progressWidth = widest(rows.map((row) => progressOf(row) ?? ""));
  const statuses = rows.map((row) => statusOf(row, layout, spaces(GAP), progressWidth));
  // A list of nothing but questions need not say so.
  const kinds = layout.listed.map(kindOfRow);
  const namesKinds = kinds.some((kind) => kind !== "question");
  const kindWidth = namesKinds ? widest(kinds) + GAP : 0;
  const askerWidth = widest(rows.map((row) => askerOf(row, MOST.asker, layout)));
  const folderWidth = widest(rows.map((row) => folderOf(row, MOST.folder, layout)));

  return rows.flatMap((row, at) => {
    const isFocused = row.key === cursor;
    const lead = theme.fg(
      isFocused ? "accent" : "dim",
      `${isFocused ? "▸" : " "} ${`${first + at}. `.padStart(indent - 2)}`,
    );
    const word = kindOfRow(row);
    const kind = namesKinds ? padded(theme.fg(row.isGone ? "dim" : KIND_COLOURS[word], word), kindWidth) : "";
    const question = (columns: number): string => {
      const text = shortened(row.question, columns);
      return row.isGone ? theme.fg("dim", text) : isFocused ? theme.fg("accent", theme.bold(text)) : text;
    };
    if (linesPerRow(width) === 1) {
      const status = statuses[at] ?? "";
      const columns = room - kindWidth - askerWidth - folderWidth - widest(statuses) - 3 * GAP;
      const cells = [
        padded(theme.bold(askerOf(row, MOST.asker, layout)), askerWidth),
        padded(theme.fg("dim", folderOf(row, MOST.folder, layout)), folderWidth),
        padded(question(columns), columns),
        spaces(widest(statuses) - visibleWidth(status)) + status,
      ];
      return [lead + kind + cells.join(spaces(GAP))];
    }
    const separator = theme.fg("dim", " · ");
    const status = statusOf(row, layout, separator);
    const left = room - visibleWidth(status) - 3;
    const forFolder = Math.max(
      left - 3 - visibleWidth(askerOf(row, room, layout)),
      left < 2 * MIN_FOLDER ? 0 : Math.floor(left / 2),
    );
    const folder = folderOf(row, forFolder, layout);
    const asker = askerOf(row, left - (folder ? visibleWidth(folder) + 3 : 0), layout);
    const about = [asker && theme.fg("muted", asker), folder && theme.fg("dim", folder), status];
    return [lead + kind + question(room - kindWidth), spaces(indent) + joined(about, separator)];
  });
}
