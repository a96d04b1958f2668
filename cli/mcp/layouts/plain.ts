// The layout for an unknown client. It keeps the documented field names, and uses only shapes that every revision of
// MCP has.

import { paragraphs } from "../../../protocol/clean-text.ts";
import type { FormField } from "../../../protocol/schemas/dialog.ts";
import { described, type Layout, type Property, readCheck, readChoices, readText, type Select } from "./layout.ts";

/** What the options have besides their labels. */
const legend = ({ items }: Select): string =>
  items
    .filter(({ description, preview }) => description || preview)
    .map((item) => `${described(item.label, item)}${item.preview ? `\n${item.preview}` : ""}`)
    .join("\n");

/** No choice has a `default`, since a client may submit one unseen. */
export function plainProperty(field: FormField): Property {
  const { name, title, body } = field;
  if (field.kind === "text") {
    return { name, schema: { type: "string", title, description: body }, fills: { field: name, read: readText } };
  }
  if (field.kind === "check") {
    // Some clients start a boolean that has no default on true.
    const schema = { type: "boolean", title, description: body, default: false } as const;
    return { name, schema, fills: { field: name, read: readCheck } };
  }
  // A choice in a plain `enum` has a label and no more.
  const description = paragraphs(body, legend(field)) || undefined;
  const choices = { type: "string" as const, enum: field.items.map(({ label }) => label) };
  return {
    name,
    schema: field.many ? { type: "array", items: choices, title, description } : { ...choices, title, description },
    fills: { field: name, read: readChoices(field) },
  };
}

export const plain: Layout = {
  picksSeveral: true,
  of: ({ title, body, fields }) => ({ message: paragraphs(title, body), properties: fields.map(plainProperty) }),
};
