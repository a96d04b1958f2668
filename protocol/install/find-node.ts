// Finding Node.js is written for the shell, since the launcher has to do it before any Node.js runs.
import { shellQuoted } from "../shell-quoted.ts";
import { anyVersionOf, usualNodePlaces } from "./places.ts";

const shellPattern = (place: string): string => place.split("*").map(shellQuoted).join("*");

/** Lines that set `$node` to a Node.js 20 or later, or to nothing. Each is run, as an upgrade can leave one broken. */
export function findNodeScript(former: string): string {
  const words = [
    shellQuoted(former),
    shellPattern(anyVersionOf(former)),
    '"$(command -v node)"',
    ...usualNodePlaces().map(shellPattern),
  ];
  return `for node in ${[...words, "''"].join(" \\\n  ")}; do
  [ -x "$node" ] || continue
  case $("$node" --version 2>/dev/null </dev/null) in v[2-9][0-9].* | v[1-9][0-9][0-9].*) break ;; esac
done`;
}
