import fs, { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ANY_FILE, FileWatch } from "../../protocol/file-watch.ts";
import { makeScratch } from "../support/scratch.js";

/** Returns a function that makes a change, and resolves with the watch's next report. */
function watching(scratch, path, options) {
  vi.stubEnv("ASK_SIDECAR_STATE_DIR", scratch.stateDir);
  let reported;
  const watch = new FileWatch({ paths: () => [path], changed: () => reported?.("changed"), ...options });
  watch.isOn = true;
  onTestFinished(() => {
    watch.isOn = false;
  });
  return (change) =>
    new Promise((resolve) => {
      reported = resolve;
      change();
    });
}

function write(path) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "");
}

test("a file is followed into folders that are made, deleted and moved", async () => {
  const scratch = makeScratch();
  const path = join(scratch.stateDir, "screens/file");
  const reportOf = watching(scratch, path);
  const losses = [
    () => rmSync(scratch.stateDir, { recursive: true }),
    () => renameSync(scratch.stateDir, join(scratch.root, "trash")),
    () => rmSync(path),
  ];
  for (const lose of losses) {
    expect(await reportOf(() => write(path))).toBe("changed");
    expect(await reportOf(lose)).toBe("changed");
  }
});

test("a file in the place of its folder is followed until it is gone", async () => {
  const scratch = makeScratch();
  const obstacle = scratch.write("obstacle", "");
  const path = join(obstacle, "deep/file");
  const reportOf = watching(scratch, path);
  expect(await reportOf(() => rmSync(obstacle))).toBe("changed");
  expect(await reportOf(() => write(path))).toBe("changed");
});

test("an urgent watch reports any file of its folder without waiting", async () => {
  const scratch = makeScratch();
  const folder = dirname(scratch.write("folder/first", ""));
  const reportOf = watching(scratch, join(folder, ANY_FILE), { isUrgent: true, settleMs: 3_600_000 });
  expect(await reportOf(() => write(join(folder, "second")))).toBe("changed");
});

test("a folder that is named through a link is watched by its real name, and its move is reported", async () => {
  const scratch = makeScratch();
  const real = dirname(scratch.write("real/file", ""));
  symlinkSync(real, join(scratch.root, "link"));
  const watch = vi.spyOn(fs, "watch");
  syncBuiltinESMExports();
  onTestFinished(() => {
    watch.mockRestore();
    syncBuiltinESMExports();
  });
  const reportOf = watching(scratch, join(scratch.root, "link/file"));
  expect(watch.mock.calls.map(([folder]) => folder)).toEqual([real]);
  expect(await reportOf(() => write(join(real, "file")))).toBe("changed");
  expect(await reportOf(() => renameSync(real, join(scratch.root, "trash")))).toBe("changed");
});
