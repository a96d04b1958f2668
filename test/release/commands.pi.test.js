import { expect, test } from "vitest";
import { NEW, startRpcPi } from "../support/pi.js";
import { RELEASED } from "../support/release.js";

test("pi has every released command", async () => {
  const pi = await startRpcPi(NEW);
  const { data } = await pi.command({ type: "get_commands" });
  expect(data.commands.map(({ name }) => name)).toEqual(expect.arrayContaining(RELEASED.pi.commands));
  pi.send("/ask-user what");
  const { message } = await pi.nextEvent(({ method }) => method === "notify");
  for (const subcommand of RELEASED.pi.subcommands) expect(message).toContain(subcommand);
});
