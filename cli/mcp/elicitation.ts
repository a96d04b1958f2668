// A laid-out form as an MCP elicitation, and the client's result as the form's reply.

import type { ElicitRequestFormParams } from "@modelcontextprotocol/server";
import { TIME_TO_READ_MS } from "../../protocol/constants.ts";
import type { FormReply } from "../../protocol/schemas/dialog.ts";
import { nobodyToAsk } from "../../protocol/wire/errors.ts";
import { trace } from "../../protocol/wire/trace.ts";
import type { LaidOutForm, Property, Value } from "./layouts/layout.ts";

export interface Elicited {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
}

const ACTIONS = { accept: "submit", decline: "decline", cancel: "dismiss" } as const;

export const elicitationOf = ({ message, properties }: LaidOutForm): ElicitRequestFormParams => ({
  mode: "form",
  message,
  requestedSchema: {
    type: "object",
    properties: Object.fromEntries(properties.map(({ name, schema }) => [name, schema])),
  },
});

function filledIn({ name, fills }: Property, given: unknown): [field: string, value: Value][] {
  // Clients send an untouched field as nothing, null or an empty string.
  if (!fills || (given ?? "") === "") return [];
  const value = fills.read(given);
  if (value !== undefined) return [[fills.field, value]];
  throw new Error(`The MCP client filled in "${name}" with a value that the form does not offer.`);
}

const isBlank = (value: Value): boolean =>
  typeof value === "boolean" ? !value : (typeof value === "string" ? value.trim() : value).length === 0;

/** Throws "nobody to ask" for a reply that holds nothing and came too soon for a person to have read the form. */
export function replyOf({ properties }: LaidOutForm, { action, content = {} }: Elicited, afterMs: number): FormReply {
  const filled =
    action === "accept" ? properties.flatMap((property) => filledIn(property, content[property.name])) : [];
  const values: Record<string, Value> = {};
  // Several properties can fill one text field: the pages of a long question each take typed text.
  for (const [field, value] of filled) values[field] = field in values ? `${values[field]}, ${value}` : value;
  const isUnseen = afterMs < TIME_TO_READ_MS && Object.values(values).every(isBlank);
  trace("form reply", { action: ACTIONS[action], afterMs: Math.round(afterMs), isUnseen });
  if (isUnseen) throw nobodyToAsk();
  return { action: ACTIONS[action], values };
}
