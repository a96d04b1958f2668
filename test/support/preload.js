// NODE_OPTIONS reaches the sidecar too, so a preload's output lands among its frames.
import { makeScratch } from "./scratch.js";

/** Prints at once everywhere, and goes on where the output is a sidecar's, with and without a line break. */
const PRELOAD = `
  console.log("preloaded");
  if (/sidecar.cjs|serve/.test(process.argv.join(" "))) {
    setInterval(() => { console.log("still here"); require("fs").writeSync(1, "no line break"); }, 5).unref();
  }`;

export function withPreload() {
  const scratch = makeScratch();
  scratch.write("project/x.cjs", PRELOAD);
  scratch.env.NODE_OPTIONS = "--require ./x.cjs";
  return scratch;
}
