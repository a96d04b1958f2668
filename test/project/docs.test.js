import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/scratch.js";

const SOURCE = ["protocol", "server", "client", "client-pi", "client-web", "cli", "editors"];
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
];

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const quotedIn = (text) => [...text.matchAll(/`([^`\s]+)`/g)].map(([, quoted]) => quoted);

test.each(SOURCE)("the architecture's row for %s/ names just the folders in it", (folder) => {
  const row = read("docs/contributing/architecture.md")
    .split("\n")
    .find((line) => line.startsWith(`| \`${folder}/\` |`));
  const [, ...named] = quotedIn(row).filter((name) => name.endsWith("/"));
  const present = readdirSync(join(ROOT, folder), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(named.toSorted()).toEqual(present.map(({ name }) => `${name}/`).toSorted());
});

test("every path of the source that a page names exists", () => {
  const isOurs = (path) => [...SOURCE, "scripts", "test"].some((folder) => path.startsWith(`${folder}/`));
  const named = PAGES.filter((page) => page.endsWith(".md")).flatMap((page) => quotedIn(read(page)).filter(isOurs));
  expect(named).toContain("client/panel/input/keys.ts");
  expect(named.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

/** As GitHub names them. */
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link between pages leads to a file, and to a heading in it", () => {
  const links = PAGES.filter((page) => page.endsWith(".md")).flatMap((page) =>
    [...read(page).matchAll(/(?:\]\(|src=")(?!https:)([^)"#]*)(?:#([^)]+))?/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  expect(links).toContainEqual({ page: "docs/agents.md", target: "docs/pi.md", anchor: "keys" });
  expect(links.filter(isBroken)).toEqual([]);
});
