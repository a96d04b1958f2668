// What setting an agent up, or removing that, would do to each of its files. Nothing here writes.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../../protocol/plain-data.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import type { Agent } from "./agents.ts";
import { absent, exactly, type Rule, type SettingRule, valueAt, withValueAt } from "./rules.ts";
import { commandIn, SERVER_NAME, type SetupChoice, serverCommand, startsOurServer } from "./server-command.ts";
import { NO_SETTINGS, readSettings, type SettingsFile, type SettingsText, withValues } from "./settings-file.ts";

export interface SettingChange {
  kind: "add" | "change" | "remove";
  name: string;
  shown: string;
  /** The user's values that ours replace. */
  replaced: unknown[];
}

export interface FileTask {
  file: SettingsFile;
  settings(values: Record<string, unknown>): SettingRule[];
}

export interface FoundServer {
  file: SettingsFile;
  command: string[];
  isOurs: boolean;
}

interface FilePlan {
  changes: SettingChange[];
  content: SettingsText;
  /** The paths of the user's lists and tables that were empty, and that hold something of ours in `content`. */
  filledLists: string[][];
}

const WHOLE_ENTRY: Rule = absent({ ...exactly(undefined), removed: () => undefined, shown: "" });

/** The entries that have our name. A file that can't be read has none here, and fails in `planFile`. */
export const findServers = ({ server }: Agent): FoundServer[] =>
  server?.files().flatMap((file) => {
    try {
      const entry = valueAt(readSettings(file).values, [server.key, SERVER_NAME]);
      const command = commandIn(entry);
      return entry === undefined ? [] : { file, command, isOurs: startsOurServer(command) };
    } catch {
      return [];
    }
  }) ?? [];

export function tasksToAdd(
  { server, otherFiles = [] }: Agent,
  chosen: SetupChoice[],
  servers: FoundServer[],
): FileTask[] {
  const tasks: FileTask[] = [];
  if (server) {
    const known = server.files();
    const files = servers.map(({ file }) => file);
    if (files.length === 0) files.push(known.find(({ path }) => existsSync(path)) ?? known[0]);
    const fields = Object.entries(server.fields(serverCommand(chosen)));
    const entry = fields.map(([name, rule]): SettingRule => [[server.key, SERVER_NAME, name], rule]);
    tasks.push(...files.map((file) => ({ file, settings: () => [...entry, ...(server.beside ?? [])] })));
  }
  for (const { file, permissions = [], settings } of otherFiles)
    tasks.push({ file: file(), settings: (values) => [...permissions, ...settings(chosen, values)] });
  return tasks;
}

const removalsOf = (settings: SettingRule[] = []): SettingRule[] =>
  settings.map(([path, rule]) => [path, absent(rule)]);

export function tasksToRemove({ server, otherFiles = [] }: Agent, servers: FoundServer[]): FileTask[] {
  const foreign = servers.filter(({ isOurs }) => !isOurs).map(({ file }) => file.path);
  const tasks: FileTask[] = [];
  if (server) {
    const settings = (): SettingRule[] => [[[server.key, SERVER_NAME], WHOLE_ENTRY], ...removalsOf(server.beside)];
    tasks.push(...server.files().flatMap((file) => (foreign.includes(file.path) ? [] : { file, settings })));
  }
  for (const { file, permissions = [], settings } of otherFiles) {
    const ours = foreign.length > 0 ? [] : permissions;
    tasks.push({ file: file(), settings: (values) => removalsOf([...ours, ...settings([], values)]) });
  }
  return tasks;
}

const isEmpty = (value: unknown): boolean =>
  (Array.isArray(value) || isRecord(value)) && Object.keys(value).length === 0;

const commentMarks = ({ text }: SettingsText): number => text.split(/#|\/[/*]/).length;

const includesPath = (paths: string[][], path: string[]): boolean => paths.some((it) => isDeepStrictEqual(it, path));

/** The path itself and each path above it, innermost first. */
const outwardsFrom = (path: string[]): string[][] => path.map((_, up) => path.slice(0, path.length - up));

/** Takes out the lists and tables that a removal has emptied, up to one that is the user's or holds a comment. */
function withoutEmpty(file: SettingsFile, from: SettingsText, removed: string[], usersOwn: string[][]): SettingsText {
  let content = from;
  for (const path of outwardsFrom(removed)) {
    const value = valueAt(content.values, path);
    if (value === undefined) continue;
    if (!isEmpty(value) || includesPath(usersOwn, path)) break;
    const shorter = withValues(file.syntax, content, withValueAt(content.values, path, undefined));
    if (commentMarks(shorter) < commentMarks(content)) break;
    content = shorter;
  }
  return content;
}

function wantedBy([path, rule]: SettingRule, current: unknown): unknown {
  try {
    return rule.wanted(current);
  } catch (error) {
    throw new Error(`${path.join(".")} ${messageOf(error)}`);
  }
}

/** Throws with the reason why the file can't be changed. */
export function planFile(
  { file, settings }: FileTask,
  filledBefore: string[][] = [],
  from = readSettings(file),
): FilePlan {
  const changes: SettingChange[] = [];
  const usersOwn = [...filledBefore];
  const removals: string[][] = [];
  let { values } = from;
  for (const setting of settings(from.values)) {
    const [path, { isRemoval, shown }] = setting;
    const before = valueAt(values, path);
    const after = wantedBy(setting, before);
    if (isDeepStrictEqual(before, after)) continue;
    if (!isRemoval)
      usersOwn.push(
        ...outwardsFrom(path).filter((it) => isEmpty(valueAt(from.values, it)) && !includesPath(usersOwn, it)),
      );
    values = withValueAt(values, path, after);
    const isLonger = Array.isArray(before) && isDeepStrictEqual([after].flat().slice(0, before.length), before);
    const kind = isRemoval ? "remove" : before === undefined || isLonger ? "add" : "change";
    const replaced = [kind === "change" ? before : []]
      .flat()
      .filter((it) => typeof it !== "object" && ![after].flat().includes(it));
    changes.push({ kind, name: path.join("."), shown, replaced });
    if (isRemoval) removals.push(path);
  }
  const changed = changes.length === 0 ? from : withValues(file.syntax, from, values);
  const content = removals.reduce((text, path) => withoutEmpty(file, text, path, usersOwn), changed);
  const filledLists = usersOwn.filter((path) => !isEmpty(valueAt(content.values, path) ?? []));
  return { changes, content, filledLists };
}

/** What the task makes of an empty file. */
export const linesToAdd = (task: FileTask): string => planFile(task, [], NO_SETTINGS).content.text;
