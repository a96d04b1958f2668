import { defined } from "../plain-data.ts";
import type { Question } from "../schemas/call.ts";
import type { Fields } from "./fields.ts";
import { isVisible, onOneLine } from "./labels.ts";
import { type IndexedOptions, readOptions } from "./options.ts";
import type { Problems } from "./problems.ts";
import { readRecommendation } from "./recommendation.ts";
import type { Repairs } from "./repairs.ts";
import { folded, type Meaning, TYPES } from "./spellings.ts";

/** The tab is settled later, among those of the whole call. */
export type UntabbedQuestion = Omit<Question, "tab"> & { tab?: string };

export function readWording(fields: Fields, repairs: Repairs): { question: string; tab?: string; context?: string } {
  const textOf = (meaning: Meaning): string | undefined => fields.texts(meaning).find(isVisible);
  const [written, tab, header, prompt] = (["question", "tab", "header", "prompt"] as const).map(textOf);
  const headerAsks = written === undefined && header !== undefined && (tab !== undefined || prompt === undefined);
  const untitled = written ?? (headerAsks ? header : prompt) ?? textOf("lastResortQuestion");
  const question = untitled ?? textOf("title") ?? "";
  const title = untitled && fields.scalarTexts("title").find(isVisible);
  const name = tab ?? (headerAsks ? undefined : header) ?? textOf("lastResortTab") ?? title ?? textOf("id");
  const context = joined([...(prompt && prompt !== question ? [prompt] : []), ...fields.texts("context")], repairs);
  return { question: repairs.withLineBreaks(question), tab: name && onOneLine(name), context };
}

/**
 * Joins the texts that came under several spellings of one field, since each may say something that the others don't.
 */
export const joined = (texts: string[], { withLineBreaks, withoutLeak }: Repairs): string | undefined =>
  withLineBreaks(withoutLeak([...new Set(texts.map(withLineBreaks))].join("\n\n"))) || undefined;

function says(fields: Fields, meaning: Meaning, kind: keyof typeof TYPES): boolean {
  return fields.scalarTexts(meaning).some((word) => TYPES[kind].some((name) => folded(name) === folded(word)));
}

export const isSecret = (fields: Fields): boolean =>
  fields.anyFlag("secret") || says(fields, "type", "secret") || says(fields, "inputType", "secret");

const YES_OR_NO: IndexedOptions = new Map([
  [0, { label: "Yes" }],
  [1, { label: "No" }],
]);

/** `strays` holds the fields that a model put beside its only question rather than in it. */
export function readQuestion(
  fields: Fields,
  strays: Fields | undefined,
  problems: Problems,
  repairs: Repairs,
): UntabbedQuestion {
  const holderOf = (meaning: Meaning): Fields => (strays && !fields.has(meaning) ? strays : fields);
  const { question, tab, context } = readWording(fields, repairs);
  if (!question) problems.add(fields.path, "The question has no text.", "Put it in `question`.");

  const isType = (kind: keyof typeof TYPES): boolean => says(fields, "type", kind);
  const listed: IndexedOptions = isType("text") ? new Map() : readOptions(holderOf("options"), problems, repairs);
  const indexed = listed.size === 0 && isType("yesno") ? structuredClone(YES_OR_NO) : listed;
  const isMultiMode = isType("multi") || says(holderOf("selectionMode"), "selectionMode", "multi");
  const multiSelect = (holderOf("multiSelect").flag("multiSelect") || isMultiMode) && indexed.size > 0;
  const { options, reason } = readRecommendation(fields, indexed, multiSelect, problems);
  const [allowSkip = true, required = false] = [fields.flag("allowSkip"), fields.flag("required")];
  const id = fields.has("id") ? fields.scalar("id") : undefined;
  const placeholder = holderOf("placeholder").scalarTexts("placeholder").find(isVisible);
  return defined({
    question,
    tab,
    id,
    context,
    options,
    multiSelect,
    allowSkip: allowSkip && !required,
    reason: reason && repairs.withLineBreaks(reason),
    placeholder: placeholder && onOneLine(placeholder),
    secret: isSecret(fields) || undefined,
  });
}
