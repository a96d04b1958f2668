import { existsSync, readFileSync } from "node:fs";

/** What another process has written to a file. It is empty until that process has made the file. */
export const textSoFar = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
