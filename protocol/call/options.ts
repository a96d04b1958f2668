import { LIMITS } from "../constants.ts";
import { defined, isRecord } from "../plain-data.ts";
import type { Action, Option } from "../schemas/call.ts";
import { Fields } from "./fields.ts";
import { decoded, type Found, isAbsent, isContainer, itemsOf, parsed } from "./garbled-shapes.ts";
import { appearance, bareLabel, isBuiltInRow, isVisible, onOneLine, saysRecommended } from "./labels.ts";
import { Problems, quoted } from "./problems.ts";
import { ALL_REPAIRS, type Repairs } from "./repairs.ts";
import { folded } from "./spellings.ts";

/** Options by the index that the model gave them. A faulty one keeps its place, as undefined. */
export type IndexedOptions = Map<number, Option | undefined>;

/** Models that fill in every field send an action with no mode, which means none. */
function readAction(option: Fields, problems: Problems): Action | undefined {
  const [found] = option.all("action");
  const object = found && decoded(found, problems);
  if (!object) return undefined;
  const action = new Fields(object, problems);
  const mode = action.text("mode");
  const isModeSwitch = folded(action.text("type") ?? "mode-switch") === "modeswitch";
  return isModeSwitch && mode !== undefined ? { type: "mode-switch", mode } : undefined;
}

const ENCODED_OPTION = /^\s*\{\s*["'](?:label|title|text|name|value|description)["']/;

/** A plain string is a label, even one that looks like code, unless it is an option's own JSON. */
function objectOf(item: Found, problems: Problems): Found | undefined {
  const { value, below } = item;
  if (isContainer(value) || below) return item;
  if (typeof value === "string" && ENCODED_OPTION.test(value)) return decoded(item, problems);
  const object = parsed(value);
  const isOption = isContainer(object) && Object.hasOwn(object, "label");
  return { ...item, value: isOption ? object : { label: value } };
}

const TEXT_FIELDS = new Set(["label", "description", "preview"]);

/** Whether it has only texts, under the tool's own names. Most options do, and a large call has thousands. */
function needsNoLookUp(value: unknown): value is Option {
  if (!isRecord(value) || value.label === undefined) return false;
  for (const name in value) {
    const text = value[name];
    if (!TEXT_FIELDS.has(name) || typeof text !== "string" || isAbsent(text)) return false;
  }
  return true;
}

function asWritten(item: Found, problems: Problems): Option | undefined {
  if (!item.below && needsNoLookUp(item.value)) return item.value;
  const object = objectOf(item, problems);
  if (!object) return undefined;
  const fields = new Fields(object, problems);
  return {
    label: fields.text("label") ?? "",
    description: fields.text("description"),
    preview: fields.text("preview"),
    recommended: fields.flag("recommended") || undefined,
    value: fields.scalar("value"),
    action: readAction(fields, problems),
  };
}

function readOption(item: Found, problems: Problems, { withLineBreaks }: Repairs): Option | undefined {
  const written = asWritten(item, problems);
  if (!written) return undefined;
  const { description, preview, recommended, value, action } = written;
  const label = onOneLine(written.label);
  const option = defined<Option>({
    label,
    description: description && withLineBreaks(description),
    preview: preview && withLineBreaks(preview),
    recommended: recommended || saysRecommended(label) || undefined,
    value,
    action,
  });
  if (isVisible(bareLabel(label))) return option;
  problems.add(item.path, "The option has no label.", "Give it a `label` with visible text.");
  return undefined;
}

/** Whether a call would take this label unchanged, as an option that is not recommended. */
export function isReadAsWritten(label: string): boolean {
  const option = readOption({ value: { label }, path: "" }, new Problems(), ALL_REPAIRS);
  return option?.label === label && !option.recommended && !isBuiltInRow(appearance(label));
}

function readList(found: Found, problems: Problems, repairs: Repairs): IndexedOptions {
  const options: IndexedOptions = new Map();
  const list = decoded(found, problems);
  if (!list || (list.value === "null" && !list.below)) return options;
  if (!isContainer(list.value) && !list.below) {
    problems.add(list.path, "This is not a list.", 'Send an array, such as [{"label":"A"},{"label":"B"}].');
    return options;
  }
  const firstIndexOf = new Map<string, number>();
  for (const item of itemsOf(list, "options", LIMITS.options, problems)) {
    const option = readOption(item, problems, repairs);
    options.set(item.index, option);
    if (!option) continue;
    const look = appearance(bareLabel(option.label));
    const twin = firstIndexOf.get(look);
    if (isBuiltInRow(look)) {
      problems.add(item.path, `${quoted(look)} is built in: the user can always type or chat.`, "Remove this option.");
    } else if (twin !== undefined) {
      problems.add(item.path, `The label ${quoted(look)} repeats that of option ${twin}.`, "Rename or remove one.");
    } else firstIndexOf.set(look, item.index);
  }
  return options;
}

/** From the first spelling that lists any. */
export function readOptions(question: Fields, problems: Problems, repairs: Repairs): IndexedOptions {
  for (const found of question.all("options")) {
    const options = readList(found, problems, repairs);
    if (options.size > 0) return options;
  }
  return new Map();
}
