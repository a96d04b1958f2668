import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "vitest";
import { pairedPage } from "../cli/web/browser.js";
import { waitUntilNothingIsLeft } from "../support/leftovers.js";
import { announcements } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { CLI, NODE, onWindows } from "./support/paths.js";
import { makeWindowsUser, pageOf, userWithPage } from "./support/windows.js";

const CALL = { questions: [{ tab: "Deploy", question: "Deploy now?", options: ["Yes", "No"] }] };

const askUser = async (client) =>
  JSON.parse((await client.callTool({ name: "ask_user", arguments: CALL })).content[0].text);

test("an MCP client answers in its own form", async () => {
  const user = makeWindowsUser();
  const { client } = await user.connectMcp([NODE, CLI, "mcp"], { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, ({ params: { requestedSchema } }) => {
    const [name, { oneOf, enum: values = oneOf.map((option) => option.const) }] = Object.entries(
      requestedSchema.properties,
    )[0];
    return { action: "accept", content: { [name]: values[1] } };
  });
  expect((await askUser(client)).answers).toMatchObject([{ answer: "No" }]);
  await client.close();
  await waitUntilNothingIsLeft(user);
});

test("a script and an MCP client with no form are answered on the page", async () => {
  const { user, page } = await userWithPage();
  const script = user.startCommand(["choose", "Which région?", "Zürich", "東京"]);
  await page.open("Which région?");
  expect((await user.runCommand(["list"])).stdout).toContain("Which région?");
  await page.answer(1);
  expect(await script.exited).toMatchObject({ code: 0, stdout: "東京\n" });

  const asked = askUser((await user.connectMcp([NODE, CLI, "mcp"])).client);
  await page.open("Deploy now?");
  await page.answer(0);
  expect((await asked).answers).toMatchObject([{ answer: "Yes" }]);
  // VS Code writes the drive's letter in lower case.
  const { stdout } = await user.runCommand(["history", "--here"], { cwd: onWindows(user.cwd).replace("Z:", "z:") });
  expect(stdout).toMatch(/Deploy now\?.*東京|東京.*Deploy now\?/s);
});

test("the service keeps a question through a kill of the shared sidecar, and leaves nothing when stopped", async () => {
  const user = makeWindowsUser();
  const starting = user.startCommand(["service", "start", "--web", "--port", "0"]);
  expect(await starting.exited).toMatchObject({ code: 0 });
  const script = user.startCommand(["confirm", "Rotate the logs?"]);
  await until(async () => (await user.runCommand(["service", "status"])).stdout.includes("1 question waits"));

  const shared = () => announcements(user).find((each) => each.shared)?.pid;
  const killed = shared();
  await user.start([NODE, "-e", `process.kill(${killed})`], { input: "" }).exited;
  await until(() => shared() && shared() !== killed);
  const page = await pairedPage(await pageOf(starting));
  await page.open("Rotate the logs?");
  await page.answer(1);
  expect(await script.exited).toMatchObject({ code: 0, stdout: "Yes\n" });

  expect(await user.runCommand(["service", "stop"])).toMatchObject({ code: 0, stdout: "The service is off.\n" });
  await waitUntilNothingIsLeft(user);
  expect(await user.runCommand(["confirm", "Anybody?"])).toMatchObject({ code: 3 });
});
