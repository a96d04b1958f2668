// The sidecar's form as an MCP elicitation, and the client's result as the form's reply.

import type { ElicitRequestFormParams, PrimitiveSchemaDefinition } from "@modelcontextprotocol/server";
import { paragraphs } from "../../protocol/clean-text.ts";
import { TIME_TO_READ_MS } from "../../protocol/constants.ts";
import type { FormDialog, FormField, FormReply } from "../../protocol/schemas/dialog.ts";
import { nobodyToAsk } from "../../protocol/wire/errors.ts";
import { trace } from "../../protocol/wire/trace.ts";

type Select = Extract<FormField, { kind: "select" }>;

export interface Elicited {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
}

const ACTIONS = { accept: "submit", decline: "decline", cancel: "dismiss" } as const;

/** A choice in an elicitation has a label and no more, so the rest goes into its field's description. */
const legend = ({ items }: Select): string =>
  items
    .filter(({ description, preview }) => description || preview)
    .map(
      ({ label, description, preview }) =>
        `${label}${description ? `: ${description}` : ""}${preview ? `\n${preview}` : ""}`,
    )
    .join("\n");

/** No field has a `default`, since a client may submit one unseen. */
function propertyOf(field: FormField): PrimitiveSchemaDefinition {
  const { title, body } = field;
  if (field.kind === "check") return { type: "boolean", title, description: body };
  if (field.kind === "text") return { type: "string", title, description: body };
  const description = paragraphs(body, legend(field)) || undefined;
  // A plain `enum` is the one kind of choice that every revision of MCP has.
  const choices = { type: "string" as const, enum: field.items.map(({ label }) => label) };
  return field.many ? { type: "array", items: choices, title, description } : { ...choices, title, description };
}

export const elicitationOf = ({ title, body, fields }: FormDialog): ElicitRequestFormParams => ({
  mode: "form",
  message: paragraphs(title, body),
  requestedSchema: {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.name, propertyOf(field)])),
  },
});

function readValue(field: FormField, given: unknown): NonNullable<FormReply["values"]>[string] {
  const unfit = (): never => {
    throw new Error(`The MCP client filled in "${field.name}" with a value that the form does not offer.`);
  };
  if (field.kind === "text") return typeof given === "string" ? given : unfit();
  if (field.kind === "check") return typeof given === "boolean" ? given : unfit();
  return [given].flat().map((label) => {
    const index = field.items.findIndex((item) => item.label === label);
    return index < 0 ? unfit() : index;
  });
}

const isBlank = (value: ReturnType<typeof readValue>): boolean =>
  typeof value === "boolean" ? !value : (typeof value === "string" ? value.trim() : value).length === 0;

/** Throws "nobody to ask" for a reply that holds nothing and came too soon for a person to have read the form. */
export function replyOf({ fields }: FormDialog, { action, content = {} }: Elicited, afterMs: number): FormReply {
  // Clients send an untouched field as nothing, null or an empty string.
  const filled = action === "accept" ? fields.filter(({ name }) => (content[name] ?? "") !== "") : [];
  const values = Object.fromEntries(filled.map((field) => [field.name, readValue(field, content[field.name])]));
  const isUnseen = afterMs < TIME_TO_READ_MS && Object.values(values).every(isBlank);
  trace("form reply", { action: ACTIONS[action], afterMs: Math.round(afterMs), isUnseen });
  if (isUnseen) throw nobodyToAsk();
  return { action: ACTIONS[action], values };
}
