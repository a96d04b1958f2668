// The page's files. They are read once, so no request ever names a file on the disk.
import { readdirSync, readFileSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { dirname, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { digest } from "../../protocol/state-folder/folders.ts";
import { SIDECAR_SCRIPT } from "../own-sidecar.ts";
import type { HttpReply } from "./replies.ts";

const FOLDER = join(dirname(SIDECAR_SCRIPT), "web");

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".txt": "text/plain; charset=utf-8",
  ".webmanifest": "application/manifest+json",
};

type StaticFile = (headers: IncomingHttpHeaders) => HttpReply;

const ACCEPTS_GZIP = /(^|,)\s*gzip\s*(,|$|;\s*q=0*\.?0*[1-9])/i;

function staticFile(name: string): StaticFile {
  const plain = readFileSync(join(FOLDER, name));
  const zipped = gzipSync(plain);
  const tag = `"${digest(plain)}"`;
  const headers = { etag: `W/${tag}`, "cache-control": "no-cache", vary: "accept-encoding" };
  const typed = { ...headers, "content-type": TYPES[extname(name)] ?? "application/octet-stream" };
  return (asked) => {
    if (asked["if-none-match"]?.includes(tag)) return { status: 304, headers };
    return ACCEPTS_GZIP.test(asked["accept-encoding"] ?? "")
      ? { status: 200, headers: { ...typed, "content-encoding": "gzip" }, body: zipped }
      : { status: 200, headers: typed, body: plain };
  };
}

/** The files, keyed by their path relative to the page. The page itself has the empty path. */
export function staticFiles(): Map<string, StaticFile> {
  const files = new Map(readdirSync(FOLDER).map((name) => [name, staticFile(name)]));
  return files.set("", staticFile("index.html"));
}
