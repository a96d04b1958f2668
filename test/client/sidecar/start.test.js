import { expect, onTestFinished, test, vi } from "vitest";
import { Sidecar } from "../../../client/sidecar/sidecar.ts";
import { pick } from "../../support/calls.js";
import { makeScratch } from "../../support/scratch.js";
import { startSupervised } from "../../support/supervised.js";

test("a sidecar that can't start says why", async () => {
  const scratch = makeScratch();
  const script = scratch.write("broken.cjs", 'console.error("no such module"); process.exit(7);');
  await expect(startSupervised({ scratch, script })).rejects.toThrow(/exited with code 7: no such module/);
});

test("a relative preload that the sidecar can't find from its folder does not stop it", async () => {
  vi.stubEnv("NODE_OPTIONS", "--require ./where-the-host-started.cjs");
  const host = await startSupervised({ presents: "dialogs", handlers: { "dialog/select": () => ({ indices: [1] }) } });
  expect((await host.ask(pick())).answers).toEqual([{ tab: "pick", answer: "Beta" }]);
});

test("only an ask is told to run `doctor`, which prints the error of `start`", async () => {
  const script = makeScratch().write("broken.cjs", "process.exit(7)");
  const sidecar = new Sidecar({ script, client: "test", presenter: { presents: "nothing" } });
  onTestFinished(() => sidecar.stop());
  await expect(sidecar.start()).rejects.toThrow(/^The sidecar died 3 times in a row; .* code 7\.$/);
  await expect(sidecar.ask({ arguments: pick() })).rejects.toThrow(/not decline.*code 7\. Run `ask-sidecar doctor`/);
});
