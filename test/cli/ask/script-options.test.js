// Options and arguments as other programs really print them.
import { expect, it } from "vitest";
import { waitForPanel } from "../../support/waits.js";
import { leftBy, startShell } from "./shells.js";

const BRANCHES = "git init -qb main; git -c user.name=a -c user.email=a@b commit -qm a --allow-empty; git branch next";

it.each([
  [`${BRANCHES}; git branch --color | ask-sidecar choose Which?`, "* main"],
  ["printf 'one\\ntwo\\n' | grep --color=always o | ask-sidecar choose Which?", "one"],
  [String.raw`ask-sidecar choose $'\e[1mWhich?\e(B\e[m' $'\e[31mred\e(B\e[m' blue`, "red"],
  [String.raw`printf '\e]8;;file://host/a%%20b\aa b\e]8;;\a\n\e[0m\n' | ask-sidecar choose Which?`, "a b"],
])("colour codes and links are neither shown nor printed: %s", async (command, first) => {
  const terminal = startShell(`${command} >got`);
  await waitForPanel(terminal, "Which?");
  terminal.press("enter");
  expect(await leftBy(terminal)).toBe(`Which? → ${first}`);
  expect(terminal.read("got")).toBe(`${first}\n`);
});

it("the last of 2,000 options can be chosen", async () => {
  const terminal = startShell("seq -f 'job-%g' 2000 | ask-sidecar choose Which? >got");
  await waitForPanel(terminal, "job-1");
  terminal.press("up");
  await terminal.waitFor(/▸.*job-2000/);
  terminal.press("enter");
  await terminal.exited;
  expect(terminal.read("got")).toBe("job-2000\n");
});

it.each(["choose Which? $bytes", "confirm $bytes", "input Name? --value $bytes", "ask --key $bytes call.json"])(
  "an argument that is not UTF-8 is refused: %s",
  async (args) => {
    const terminal = startShell(String.raw`bytes=$'caf\xe9.txt'; ask-sidecar ${args} >got; echo "exit $?"`);
    expect(await leftBy(terminal)).toMatch(/"caf\ufffd.txt" is not UTF-8.*exit 2$/s);
    expect(terminal.read("got")).toBe("");
  },
);
