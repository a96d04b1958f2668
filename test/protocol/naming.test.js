import { expect, test } from "vitest";
import { answerLetters, areNumbered, areYesAndNo, optionNamedBy } from "../../protocol/call/naming.ts";

const STORES = [
  "Postgres (managed)",
  "Postgres",
  "SQLite, in one file",
  "Redis: in memory",
  "Redis [cluster]",
  "`etcd`",
];
const JOBS = Array.from({ length: 15 }, (_, index) => `job-${index + 1}`);

test.each([
  ["postgres", STORES, "Postgres"],
  ["POSTGRES (managed)", STORES, "Postgres (managed)"],
  [" ｓｑｌｉｔｅ ", STORES, "SQLite, in one file"],
  ["etcd", STORES, "`etcd`"],
  ["4", STORES, "Redis: in memory"],
  ["１２", JOBS, "job-12"],
  ["4", ["2", "4", "8", "16"], "4"],
  ["3.12", ["3.9", "3.10", "3.11", "3.12"], "3.12"],
  ["n", ["Yes, drop it", "No"], "No"],
  ["Y", ["No", "Yes (Recommended)"], "Yes (Recommended)"],
  ["n", ["Ja", "Nein, danke"], "Nein, danke"],
  ["是", ["是，删除", "否"], "是，删除"],
  ["no backup", ["No backup, drop it", "Back up first"], "No backup, drop it"],
  ["userId", ["userid", "userId"], "userId"],
])("%j among %j names %j", (text, labels, label) => {
  expect(labels[optionNamedBy(text, labels)]).toBe(label);
});

test.each([
  ["redis", STORES],
  ["post", STORES],
  ["7", STORES],
  ["0", STORES],
  ["", STORES],
  ["1", ["2", "4", "8", "16"]],
  ["3", ["3,000 rows", "10:30"]],
  ["no", ["No backup, drop it", "Yes, back up first"]],
  ["n", ["No backup, drop it", "Yes, back up first"]],
  ["y", ["Yes", "Yes, and don't ask again", "No"]],
])("%j among %j names nothing", (text, labels) => {
  expect(optionNamedBy(text, labels)).toBeUndefined();
});

test("rows are numbered unless a label starts with a digit, however it is marked", () => {
  const numbered = [["v2", "Plan 9"], ["Never", "30 days"], ["`3.12`"], ["**2** replicas"], ["４"]].map(areNumbered);
  expect(numbered).toEqual([true, false, false, false, false]);
});

test("only a Yes beside a No is a Yes or No", () => {
  const pairs = [
    ["No", "Yes"],
    ["Yes, drop it", "No."],
    ["Yes", "No", "Later"],
    ["No backup, drop it", "Yes"],
  ];
  expect(pairs.map(areYesAndNo)).toEqual([true, true, false, false]);
});

test.each([
  [["Yes, drop it", "No"], "ny"],
  [["Yes please", "Cancel"], "ny"],
  [["A: Postgres", "B: SQLite"], "ab"],
  [["No backup, drop it", "Back up first"], ""],
])("among %j the letters %j are answers", (labels, letters) => {
  expect(answerLetters(labels)).toBe(letters);
});
