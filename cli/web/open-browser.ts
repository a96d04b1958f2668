// Opens a pairing link in this machine's browser. Every user can read a browser's command line, so the browser is
// given a private file that leads to the link.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { writeStored } from "../../protocol/state-folder/stored-file.ts";
import { webDirectory } from "../../protocol/state-folder/web-announcement.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { complain } from "../exit.ts";

const redirectPath = (): string => join(webDirectory(), "open.html");

function redirectTo(link: string): string {
  const href = link.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url=${href}">
<title>ask-sidecar</title>
<a href="${href}">Open your questions</a>
`;
}

export async function openInBrowser(link: string): Promise<void> {
  const failed = (cause: unknown): void =>
    complain(`No browser could be opened here (${messageOf(cause)}). Open the link yourself.`);
  try {
    const [{ default: open }] = await Promise.all([import("open"), writeStored(redirectPath(), redirectTo(link))]);
    // As a path and not a URL, since `open` translates only a path for the Windows browser of WSL.
    (await open(redirectPath())).on("error", failed).on("exit", (code) => code && failed(`exit code ${code}`));
  } catch (error) {
    failed(error);
  }
}

/** Call this when the server ends. If the file stays, it is harmless, since its code no longer pairs anything. */
export const removeRedirect = (): Promise<void> => rm(redirectPath(), { force: true }).catch(() => {});
