// Clients draw the same elicitation very differently. A layout fits the sidecar's form to one way of drawing it.

import type { PrimitiveSchemaDefinition } from "@modelcontextprotocol/server";
import { wrapped } from "../../../client/panel/draw/columns.ts";
import type { FormDialog, FormField, FormReply } from "../../../protocol/schemas/dialog.ts";

export type Select = Extract<FormField, { kind: "select" }>;
type Item = Select["items"][number];
export type Value = NonNullable<FormReply["values"]>[string];

export interface Property {
  name: string;
  schema: PrimitiveSchemaDefinition;
  /**
   * The field that this property fills, unless it is only there to be read. `read` gives undefined for a value that was
   * not offered.
   */
  fills?: { field: string; read(given: unknown): Value | undefined };
}

export interface LaidOutForm {
  message: string;
  properties: Property[];
}

export interface Layout {
  /** Whether the client can show a multi-select. If not, the person types their choices. */
  picksSeveral: boolean;
  of(form: FormDialog): LaidOutForm;
}

export const readText = (given: unknown): Value | undefined => (typeof given === "string" ? given : undefined);
export const readCheck = (given: unknown): Value | undefined => (typeof given === "boolean" ? given : undefined);

/** Choices are sent back as their items' labels. */
export const readChoices =
  ({ items }: Select) =>
  (given: unknown): Value | undefined => {
    const indices = [given].flat().map((label) => items.findIndex((item) => item.label === label));
    return indices.includes(-1) ? undefined : indices;
  };

export const described = (label: string, { description }: Item): string =>
  description ? `${label}: ${description}` : label;

export const optionsOf = (field: FormField): Item[] =>
  field.kind === "select" ? field.items.filter(({ number }) => number !== undefined) : [];

export const previewsOf = (field: FormField): string[] =>
  optionsOf(field).flatMap(({ unnumbered, preview }) => (preview ? `Preview of ${unnumbered}:\n${preview}` : []));

/** A server can't know the width of its client's terminal, so layouts count on 80 columns. */
export const linesOf = (text: string | undefined, columns: number): string[] =>
  text ? [...wrapped(text, columns)] : [];

export const firstLines = (lines: string[], count: number): string =>
  `${lines.slice(0, count).join("\n")}${lines.length > count ? "…" : ""}`;
