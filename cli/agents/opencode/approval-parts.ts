// All that a permission would let opencode do, for the person to read. Pure.
import { isRecord } from "../../../protocol/plain-data.ts";
import type { AgentWait } from "../../../protocol/schemas/agent-wait.ts";
import type { PermissionRequest, ToolPart } from "./sdk-data.ts";

type Part = Extract<AgentWait, { kind: "approval" }>["parts"][number];

/** The fields that we know, in the order in which they are shown. Any other follows under its own name. */
const FIELDS = new Map<string, Omit<Part, "text">>([
  ["command", { as: "shell" }],
  ["workdir", { label: "In the folder" }],
  ["url", { label: "Address" }],
  ["filepath", { label: "File" }],
  ["filePath", { label: "File" }],
  ["files", { label: "Changes" }],
  ["diff", { as: "diff" }],
]);
/** The inputs of the tools that edit, whose effect the diff shows. */
const IN_THE_DIFF = ["filePath", "oldString", "newString", "replaceAll", "content", "patchText"];

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value, undefined, 2));

/** The diff of `apply_patch` does not say that a file is moved or deleted. */
function changeOf(file: unknown): string {
  if (!isRecord(file)) return asText(file);
  return `${file.type} ${file.filePath}${file.movePath ? ` to ${file.movePath}` : ""}`;
}

function fieldsOf({ permission, metadata }: PermissionRequest, call: ToolPart | undefined): [string, unknown][] {
  const input = Object.entries(call?.state.input ?? {});
  // The permission for a folder repeats its patterns here.
  const { patterns: _, parentDir: __, directories: ___, ...ofFolder } = metadata;
  if (permission === "external_directory") return [...Object.entries(ofFolder), ...input];
  if (permission !== "edit" || typeof metadata.diff !== "string") return [...Object.entries(metadata), ...input];
  const files = Array.isArray(metadata.files) ? metadata.files.map(changeOf).join("\n") : metadata.files;
  return [...Object.entries({ ...metadata, files }), ...input.filter(([name]) => !IN_THE_DIFF.includes(name))];
}

/** The request alone lacks a command's folder and an MCP tool's whole input, so the tool's call is shown with it. */
export function approvalParts(request: PermissionRequest, call: ToolPart | undefined): Part[] {
  const order = [...FIELDS.keys()];
  const rank = (name: string): number => (FIELDS.has(name) ? order.indexOf(name) : order.length);
  const fields = fieldsOf(request, call)
    .filter(([, value]) => value !== undefined)
    .sort(([one], [other]) => rank(one) - rank(other))
    .map(([name, value]): Part => ({ ...(FIELDS.get(name) ?? { label: name }), text: asText(value) }))
    .filter(({ label, text }, at, all) => at === all.findIndex((it) => it.label === label && it.text === text));
  const patterns = request.patterns.filter((it) => it !== "*" && !fields.some(({ text }) => text.includes(it)));
  return [
    ...(patterns.length > 0 ? [{ label: "Access to", text: patterns.join("\n") }] : []),
    ...fields,
    ...(call && call.tool !== request.permission ? [{ label: "Tool", text: call.tool }] : []),
  ];
}
