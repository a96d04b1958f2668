import type { Handlers } from "../../protocol/connection.ts";
import { Sidecar } from "../../protocol/host/sidecar.ts";
import { SIDECAR_SCRIPT } from "../sidecar-script.ts";

/** A sidecar that presents through a form. It starts with the first question, so one that is never needed is free. */
export const formSidecar = (showForm: Handlers["dialog/form"]): Sidecar =>
  new Sidecar({
    script: SIDECAR_SCRIPT,
    client: "ask-sidecar mcp",
    presenter: { presents: "form", multiPick: true },
    handlers: { "dialog/form": showForm, warning: ({ message }) => console.error(`ask-sidecar: ${message}`) },
  });
