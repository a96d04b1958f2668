// For a client that shows one field on the whole screen, in the order of their names: Codex. It wraps text but does
// not scroll it, numbers the choices itself, takes the first on Enter, and can't show a form that has an array.

import { paragraphs } from "../../../protocol/clean-text.ts";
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
  readChoices,
  readText,
  type Value,
} from "./layout.ts";

const COLUMNS = 76;
/** What is left of 24 rows for the message's body, for a field's description, and for a page of text. */
const LINES = { message: 2, description: 10, page: 12 };
const NO_CHOICE = "none";

const fits = (text: string | undefined, lines: number): boolean => linesOf(text, COLUMNS).length <= lines;

/** A property name that sorts by `position`. A field's pages have numbers for names, so they sort before the field. */
const sortable = (position: number, name: string): string => `${`${position}`.padStart(2, "0")}_${name}`;

/** Each text starts a page if it does not fit on the one before, and is cut only if it is longer than a page. */
function pagesOf(texts: string[]): string[] {
  const pages: string[] = [];
  for (const text of texts) {
    const joined = paragraphs(pages.at(-1), text);
    if (pages.length > 0 && fits(joined, LINES.page)) pages[pages.length - 1] = joined;
    else if (fits(text, LINES.page)) pages.push(text);
    else {
      const lines = linesOf(text, COLUMNS);
      for (let at = 0; at < lines.length; at += LINES.page) pages.push(lines.slice(at, at + LINES.page).join("\n"));
    }
  }
  return pages;
}

/**
 * Pages of text to read before a field. If the field is typed, its pages take text too: on a page with a choice, a
 * typed digit would turn the page and be missing from the answer.
 */
const toRead = (position: number, title: string, texts: string[], field?: FormField): Property[] =>
  pagesOf(texts).map((description, at, { length }) => {
    const name = sortable(position, `${at}`.padStart(`${length}`.length, "0"));
    const schema = {
      type: "string",
      title: `${title} (page ${at + 1} of ${length + (field ? 1 : 0)})`,
      description,
    } as const;
    return field?.kind === "text"
      ? { name, schema, fills: { field: field.name, read: readText } }
      : { name, schema: { ...schema, oneOf: [{ const: "next", title: "Next page (this is no answer)" }] } };
  });

const paragraphsIn = (text: string | undefined): string[] => text?.split("\n\n") ?? [];

/** Codex takes the first choice on Enter, so the first choice never gives an answer. */
function propertyOf(field: FormField, description: string | undefined): Property {
  const { title, position = 0 } = field;
  const name = sortable(position, field.name);
  const labels = { type: "string", title, description } as const;
  if (field.kind === "text") return { name, schema: labels, fills: { field: field.name, read: readText } };
  if (field.kind === "check") {
    const oneOf = ["No", "Yes"].map((word) => ({ const: word, title: word }));
    const read = (given: unknown): boolean | undefined =>
      given === "Yes" || given === "No" ? given === "Yes" : undefined;
    return { name, schema: { ...labels, oneOf }, fills: { field: field.name, read } };
  }
  const options = optionsOf(field).map((item) => ({
    const: item.label,
    title: described(item.unnumbered ?? item.label, item),
  }));
  const oneOf = [{ const: NO_CHOICE, title: "No choice (you can type an answer next)" }, ...options];
  const read = (given: unknown): Value | undefined => (given === NO_CHOICE ? [] : readChoices(field)(given));
  return { name, schema: { ...labels, oneOf }, fills: { field: field.name, read } };
}

function propertiesOf(field: FormField): Property[] {
  const { title, body, brief = [body], position = 0 } = field;
  const previews = previewsOf(field);
  const isShort = fits(body, LINES.description);
  if (!isShort && field.lastTime) return propertiesOf(withoutLastTime(field));
  // The pages start with the question. They leave out the rest of `brief`, which the field itself shows.
  const texts = paragraphsIn(body).filter((text) => !brief.includes(text, 1));
  const pages = isShort && previews.length === 0 ? [] : toRead(position, title, [...texts, ...previews], field);
  const kept = brief.join("\n");
  const shortened = fits(kept, LINES.description) ? kept : firstLines(linesOf(kept, COLUMNS), LINES.description);
  return [...pages, propertyOf(field, isShort ? body : shortened)];
}

function layOut(form: FormDialog): LaidOutForm {
  const { title, body } = form.overall ?? form;
  const isShort = fits(body, LINES.message);
  return {
    message: isShort && body ? `${title}\n${body}` : title,
    properties: [...(isShort ? [] : toRead(0, "Details", paragraphsIn(body))), ...form.fields.flatMap(propertiesOf)],
  };
}

export const oneFieldAtATime: Layout = { picksSeveral: false, of: layOut };
