#!/usr/bin/env node
// dist/cli.js. A person waits for the commands that ask, so those start from one bundle, with a code cache.
import { runCached } from "./code-cache.ts";

const ASKING_COMMANDS = ["confirm", "choose", "input", "ask"];
const command = process.argv[2] ?? "";

if (ASKING_COMMANDS.includes(command)) runCached(new URL("asking.cjs", import.meta.url), command);
else void import(new URL("cli-main.js", import.meta.url).href);
