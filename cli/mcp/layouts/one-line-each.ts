// For a client that lists all fields, and cuts each title, description and choice to one line: Claude Code.
// Only an opened list of choices scrolls, so text that would be cut gets a list of its own, with a line in each row.

import { cleanLine, paragraphs } from "../../../protocol/clean-text.ts";
import { withoutLastTime } from "../../../protocol/result/waiting-words.ts";
import type { FormDialog, FormField } from "../../../protocol/schemas/dialog.ts";
import {
  described,
  firstLines,
  type LaidOutForm,
  type Layout,
  linesOf,
  optionsOf,
  type Property,
  previewsOf,
  type Select,
} from "./layout.ts";
import { plainProperty } from "./plain.ts";

const MESSAGE = { lines: 4, columns: 72 };
const DESCRIPTION_COLUMNS = 52;
const CHOICE_COLUMNS = 48;

const rowsOf = (text: string | undefined, columns: number): string[] =>
  linesOf(text, columns)
    .map((line) => line.trim())
    .filter(Boolean);

const oneLine = (text: string): string => cleanLine(text).replace(/ {2,}/g, " ");
const fits = (text: string, columns: number): boolean => linesOf(oneLine(text), columns).length <= 1;

const toRead = (name: string, title: string, text: string): Property => ({
  name: `${name}_details`,
  schema: {
    type: "string",
    title,
    description: "Press → to read it all. This is no answer.",
    oneOf: rowsOf(text, CHOICE_COLUMNS).map((line, at) => ({ const: `${at}`, title: line })),
  },
});

/** The client puts quotes around a choice that is very long or that ends in "…". */
const shortened = (text: string): string =>
  fits(text, CHOICE_COLUMNS) ? oneLine(text) : `${rowsOf(oneLine(text), CHOICE_COLUMNS - 3)[0]}...`;

const choicesOf = ({ items }: Select): { const: string; title: string }[] =>
  items.map((item) => ({ const: item.label, title: shortened(described(item.label, item)) }));

function propertyOf(field: FormField): Property {
  const property = plainProperty(field);
  // Keep this title short, since the longest title sets the width of the column of titles.
  const labels = { title: field.partOf ? "↳ text" : field.title, description: field.body && oneLine(field.body) };
  if (field.kind !== "select") return { ...property, schema: { ...property.schema, ...labels } };
  const choices = choicesOf(field);
  return {
    ...property,
    schema: field.many
      ? { type: "array", ...labels, items: { anyOf: choices } }
      : { type: "string", ...labels, oneOf: choices },
  };
}

/** A row with a question's whole text, options and previews. It is added only if the form cuts some of them. */
function detailsOf(field: FormField, message: string): Property[] {
  const { name, body = "", brief } = withoutLastTime(field);
  const options = optionsOf(field).map((item) => described(item.label, item));
  const previews = previewsOf(field);
  const isBodyWhole = fits(body, DESCRIPTION_COLUMNS) || oneLine(message).includes(oneLine(body));
  const isWhole = isBodyWhole && previews.length === 0 && options.every((option) => fits(option, CHOICE_COLUMNS));
  return !brief || isWhole ? [] : [toRead(name, "↳ details", paragraphs(field.body, ...options, ...previews))];
}

function layOut(form: FormDialog): LaidOutForm {
  const { title, body, overall, fields } = form;
  const lines = rowsOf(paragraphs(title, body), MESSAGE.columns);
  if (lines.length > MESSAGE.lines && form.lastTime) return layOut(withoutLastTime(form));
  const message = firstLines(lines, MESSAGE.lines);
  const about = lines.length > MESSAGE.lines && overall?.body ? [toRead("form", "Details", overall.body)] : [];
  const properties = fields
    .filter(({ partOf }) => !partOf)
    .flatMap((field) => [
      ...[field, ...fields.filter(({ partOf }) => partOf === field.name)].map(propertyOf),
      ...detailsOf(field, message),
    ]);
  return { message, properties: [...about, ...properties] };
}

export const oneLineEach: Layout = { picksSeveral: true, of: layOut };
