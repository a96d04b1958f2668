import { LIMITS } from "../constants.ts";
import { defined } from "../plain-data.ts";
import type { Option } from "../schemas/call.ts";
import { Fields } from "./fields.ts";
import { decoded, type Found, isAbsent, isContainer, itemsOf, membersOf } from "./garbled-shapes.ts";
import { bareLabel } from "./labels.ts";
import type { IndexedOptions } from "./options.ts";
import { type Problems, quoted } from "./problems.ts";

/** `recommended: false` on a question names no option, and neither does a word for nothing. */
const NO_OPTION = /^(?:true|false|null|none)$/i;

/** An index, or else an option's label or value. */
function indexOf({ value, path }: Found, options: IndexedOptions, problems: Problems): number | undefined {
  if (isAbsent(value)) return undefined;
  const text = isContainer(value) ? "" : String(value).trim();
  const isNumber = /^-?\d+(?:\.\d+)?$/.test(text);
  if (isNumber && options.has(Number(text))) return Number(text);
  for (const [index, option] of typeof value === "string" ? options : []) {
    if (option && (bareLabel(option.label) === bareLabel(text) || option.value === text)) return index;
  }
  if (NO_OPTION.test(text)) return undefined;
  const cause = isNumber
    ? `Index ${Number(text)} is out of range.`
    : `${text ? quoted(text) : "This"} names no option.`;
  const fix =
    options.size > 0
      ? `Indices start at 0, and the last is ${Math.max(...options.keys())}; or set \`recommended: true\` on the option.`
      : "Add options, or remove the recommendation.";
  problems.add(path, cause, fix);
  return undefined;
}

function indicesIn(found: Found, options: IndexedOptions, problems: Problems): Set<number> {
  const indices = new Set<number>();
  const list = decoded(found, problems);
  if (!list) return indices;
  const isList = isContainer(list.value) || list.below;
  for (const item of isList ? itemsOf(list, "indices", LIMITS.options, problems) : [list]) {
    const index = indexOf(item, options, problems);
    if (index === undefined) continue;
    if (indices.has(index)) problems.add(item.path, `Option ${index} is recommended twice.`, "List it once.");
    indices.add(index);
  }
  return indices;
}

const isObjectForm = (found: Found): boolean =>
  !Array.isArray(found.value) && [...membersOf(found).keys()].some((name) => !/^\d+$/.test(name));

function readReason(holders: Fields[], problems: Problems): string | undefined {
  for (const holder of holders) {
    const reason = holder.text("reason");
    if (reason === undefined) continue;
    const limit = LIMITS.reasonCharacters;
    if (reason.length > 2 * limit || [...reason].length > limit) {
      problems.add(
        holder.all("reason")[0]?.path ?? holder.path,
        `The reason is over ${limit} characters.`,
        "Shorten it.",
      );
    }
    return reason;
  }
  return undefined;
}

/** Moves what the question recommends onto its options. */
export function readRecommendation(
  question: Fields,
  indexed: IndexedOptions,
  multiSelect: boolean,
  problems: Problems,
): { options: Option[]; reason: string | undefined } {
  const reasonHolders = [question];
  const named = new Set<number>();
  for (const found of question.all("recommendation")) {
    const recommendation = decoded(found, problems);
    if (!recommendation) continue;
    const object = isObjectForm(recommendation) ? new Fields(recommendation, problems) : undefined;
    if (object) reasonHolders.push(object);
    const list = object ? object.all("optionIndices")[0] : recommendation;
    for (const index of list ? indicesIn(list, indexed, problems) : []) named.add(index);
  }

  const options = [...indexed].flatMap(([index, option]): Option[] => {
    if (!option) return [];
    if (!named.has(index)) return [option];
    // The fields keep the order that reading the call again would give, since calls are compared as JSON.
    const { value, action, ...wording } = option;
    return [defined({ ...wording, recommended: true, value, action })];
  });
  const count = options.filter(({ recommended }) => recommended).length;
  if (count > 1 && !multiSelect) {
    const fix = "Recommend exactly one, or set `multiSelect: true`.";
    problems.add(question.path, `${count} options are recommended in a single-select.`, fix);
  }
  return { options, reason: readReason(reasonHolders, problems) };
}
