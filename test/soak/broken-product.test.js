import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { makeScratch, ROOT } from "../support/scratch.js";
import { runSoak } from "./run-soak.js";

/** Soaks a sidecar that is built with one piece of its source replaced. */
async function soakBroken(file, sound, broken, ...args) {
  const path = join(ROOT, file);
  const pieces = readFileSync(path, "utf8").split(sound);
  expect(pieces.length - 1, `How often ${file} holds \`${sound}\`. Break it in another way`).toBe(1);
  const setup = ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, (loaded) =>
      loaded.path === path ? { contents: pieces.join(broken), loader: "ts" } : undefined,
    );
  const outfile = join(makeScratch().root, "sidecar.cjs");
  await build({
    entryPoints: [join(ROOT, "server/main.ts")],
    outfile,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    plugins: [{ name: "break", setup }],
  });
  // This seed's first call leaves a question with options unanswered.
  const { code, stdout, stderr } = await runSoak("--sidecar", outfile, "--count=1", "--seed=48", "--no-kills", ...args);
  expect(code, stdout + stderr).toBe(1);
  expect(stdout).toContain("Lost results: 0");
  return stdout;
}

test("the soak reports a sidecar that answers what the person skipped", { timeout: 180_000 }, async () => {
  const report = await soakBroken(
    "server/questionnaire/details.ts",
    'if (source === "user") return',
    "if (false) return",
  );
  expect(report).toMatch(/^Answers that nobody gave: [1-9]\n {2}call 1: /m);
  expect(report).toMatch(/^Orphan .*: 0$/m);
});

test.runIf(process.platform === "linux")(
  "the soak reports a sidecar that outlives its host",
  { timeout: 180_000 },
  async () => {
    const report = await soakBroken(
      "server/serve.ts",
      "[host.closed, shutdownRequested]",
      "[shutdownRequested]",
      "--orphan-ms=1000",
    );
    for (const orphan of [/process \d+/, /ask-sidecar-\d+/, /\.json$/m, /\.sock$/m]) {
      expect(report.split(/^Orphan .*$/m)[1]).toMatch(orphan);
    }
    expect(report).toContain("Answers that nobody gave: 0");
  },
);
