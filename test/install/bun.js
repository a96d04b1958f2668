import { cpSync } from "node:fs";
import { join } from "node:path";
import { NEW } from "../support/pi.js";
import { makeScratch } from "../support/scratch.js";
import { install } from "./installing.js";

const BUN_VERSION = "1.4.4";
const BUN_PACKAGE = `@oven/bun-${process.platform}-${process.arch === "arm64" ? "aarch64" : process.arch}`;
/** As in the `build:binary` script of pi's package.json. */
const FLAGS = ["--no-compile-autoload-bunfig", "--no-compile-autoload-dotenv", "--compile-autoload-package-json"];

/** Compiles new pi into one Bun executable, and returns it as a line of pi. */
export async function compilePi() {
  const { root, write } = makeScratch();
  write("package.json", {});
  await install(root, ["npm", "install", `${BUN_PACKAGE}@${BUN_VERSION}`]);
  const bun = join(root, "node_modules", BUN_PACKAGE, "bin/bun");
  const pi = join(root, "binary/pi");
  await install(root, [bun, "build", "--compile", ...FLAGS, join(NEW.folder, "dist/bun/cli.js"), "--outfile", pi]);
  cpSync(join(NEW.folder, "package.json"), join(root, "binary/package.json"));
  cpSync(join(NEW.folder, "dist/modes/interactive/theme"), join(root, "binary/theme"), { recursive: true });
  return { name: "Bun-built", command: [pi] };
}
