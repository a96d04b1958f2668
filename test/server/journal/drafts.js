import { readFileSync } from "node:fs";
import { vi } from "vitest";
import { text } from "../../support/calls.js";
import { journalFiles } from "../../support/journal.js";
import { startSidecar } from "../../support/sidecar.js";
import { startSupervised } from "../../support/supervised.js";

export const draft = (host, typed) => host.send({ kind: "draft", editor: host.view.editor.id, text: typed });
export const saved = (scratch) => journalFiles(scratch).map((path) => JSON.parse(readFileSync(path, "utf8")));

export function superviseOn(scratch, options) {
  for (const name of ["NODE_OPTIONS", "ASK_TEST_DISK"]) vi.stubEnv(name, scratch.env[name]);
  return startSupervised({ scratch, ...options });
}

export async function withdraw(host, typed) {
  const abort = new AbortController();
  const asked = host.ask(text(), { key: "k", signal: abort.signal });
  const { editor } = await host.waitForView();
  if (typed) await draft(host, typed);
  abort.abort();
  await asked;
  return editor.text;
}

export async function leaveDraft(options, typed, key = "k") {
  const host = await startSidecar(options);
  const asked = host.ask(text(), { key });
  await host.waitForView();
  await draft(host, typed);
  return Object.assign(host, { asked });
}

export async function crash(host) {
  host.kill();
  await host.exited;
  return startSidecar({ scratch: host.scratch });
}
