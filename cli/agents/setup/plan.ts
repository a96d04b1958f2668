// What setting an agent up, or removing that, would do to each of its files. Nothing here writes.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../../protocol/plain-data.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import type { Agent } from "./agents.ts";
import { absent, exactly, type Rule, type SettingRule, valueAt, withValueAt } from "./rules.ts";
import { commandIn, ourProgramIn, SERVER_NAME, type SetupChoice, serverCommand } from "./server-command.ts";
import { NO_SETTINGS, readSettings, type SettingsFile, type SettingsText, withValues } from "./settings-file.ts";

export interface SettingChange {
  kind: "add" | "change" | "remove";
  name: string;
  shown: string;
  /** The words and numbers that gave way to ours. */
  replaced: unknown[];
}

export interface FileTask {
  file: SettingsFile;
  settings(values: Record<string, unknown>): SettingRule[];
}

export interface FoundServer {
  file: SettingsFile;
  command: string[];
  /** Undefined if it is another's server. */
  ourProgram: string | undefined;
}

const WHOLE_ENTRY: Rule = absent({ ...exactly(undefined), removed: () => undefined, shown: "" });

const entryPath = ({ serversKey }: Agent): string[] => [serversKey, SERVER_NAME];

/** The entries that have our name. A file that can't be read has none here, and fails in `planFile`. */
export const findServers = (agent: Agent): FoundServer[] =>
  agent.serverFiles().flatMap((file) => {
    try {
      const entry = valueAt(readSettings(file).values, entryPath(agent));
      const command = commandIn(entry);
      return entry === undefined ? [] : { file, command, ourProgram: ourProgramIn(command) };
    } catch {
      return [];
    }
  });

export function tasksToAdd(agent: Agent, chosen: SetupChoice[], servers: FoundServer[]): FileTask[] {
  const { otherFile } = agent;
  const known = agent.serverFiles();
  const files = servers.map(({ file }) => file);
  if (files.length === 0) files.push(known.find(({ path }) => existsSync(path)) ?? known[0]);
  const fields = Object.entries(agent.serverFields(serverCommand(chosen)));
  const entry = fields.map(([name, rule]): SettingRule => [[...entryPath(agent), name], rule]);
  const tasks = files.map((file): FileTask => ({ file, settings: () => entry }));
  if (otherFile)
    tasks.push({
      file: otherFile.file(),
      settings: (it) => [...otherFile.permissions, ...otherFile.settings(chosen, it)],
    });
  return tasks;
}

export function tasksToRemove(agent: Agent, servers: FoundServer[]): FileTask[] {
  const { otherFile } = agent;
  const foreign = servers.filter(({ ourProgram }) => !ourProgram).map(({ file }) => file.path);
  const tasks = agent
    .serverFiles()
    .filter(({ path }) => !foreign.includes(path))
    .map((file): FileTask => ({ file, settings: () => [[entryPath(agent), WHOLE_ENTRY]] }));
  if (!otherFile) return tasks;
  const permissions = foreign.length > 0 ? [] : otherFile.permissions;
  const settings: FileTask["settings"] = (values) =>
    [...permissions, ...otherFile.settings([], values)].map(([path, rule]) => [path, absent(rule)]);
  return [...tasks, { file: otherFile.file(), settings }];
}

const isEmpty = (value: unknown): boolean =>
  (Array.isArray(value) || isRecord(value)) && Object.keys(value).length === 0;

const commentMarks = ({ text }: SettingsText): number => text.split(/#|\/[/*]/).length;

/** Takes out the lists and tables that a removal has emptied, up to one that holds a comment. */
function withoutEmpty(file: SettingsFile, content: SettingsText, path: string[]): SettingsText {
  const value = valueAt(content.values, path);
  if (path.length === 0 || (value !== undefined && !isEmpty(value))) return content;
  const shorter = value ? withValues(file.syntax, content, withValueAt(content.values, path, undefined)) : content;
  return commentMarks(shorter) < commentMarks(content) ? content : withoutEmpty(file, shorter, path.slice(0, -1));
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
  from = readSettings(file),
): { changes: SettingChange[]; content: SettingsText } {
  const changes: SettingChange[] = [];
  const removals: string[][] = [];
  let { values } = from;
  for (const setting of settings(from.values)) {
    const [path, { isRemoval, shown }] = setting;
    const before = valueAt(values, path);
    const after = wantedBy(setting, before);
    if (isDeepStrictEqual(before, after)) continue;
    values = withValueAt(values, path, after);
    const isLonger = Array.isArray(before) && isDeepStrictEqual([after].flat().slice(0, before.length), before);
    const kind = isRemoval ? "remove" : before === undefined || isLonger ? "add" : "change";
    const replaced = [kind === "change" ? before : []]
      .flat()
      .filter((it) => !isRecord(it) && ![after].flat().includes(it));
    changes.push({ kind, name: path.join("."), shown, replaced });
    if (isRemoval) removals.push(path);
  }
  if (changes.length === 0) return { changes, content: from };
  const changed = withValues(file.syntax, from, values);
  return { changes, content: removals.reduce((content, path) => withoutEmpty(file, content, path), changed) };
}

/** What the task makes of an empty file. */
export const linesToAdd = (task: FileTask): string => planFile(task, NO_SETTINGS).content.text;
