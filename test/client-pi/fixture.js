import { fileURLToPath } from "node:url";

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}.ts`, import.meta.url));
