// Each command loads only its own code, so that none pays for another's start-up.
import type { Command } from "commander";
import { AGENT_TITLES } from "./agents/titles.ts";
import { addAskingCommands } from "./ask/commands.ts";
import { SIDECAR_SCRIPT } from "./own-sidecar.ts";
import { addPhoneCommands } from "./phone/commands.ts";
import { newProgram, runProgram } from "./program.ts";
import { DEFAULT_HOST, DEFAULT_PORT } from "./web/limits.ts";

const program = newProgram();
addAskingCommands(program);

const withPageFlags = (command: Command, defaultPort: number): Command =>
  command
    .option("--port <port>", `listen on this port; 0 picks a free one (default: ${defaultPort})`)
    .option("--host <address>", `listen on this address; any but ${DEFAULT_HOST} warns that it is not encrypted`)
    .option("--url <url>", "the page's address in front of a tunnel or proxy")
    .option("--open", "open the link in this machine's browser");

withPageFlags(program.command("demo").option("--web", "in a browser, with the flags below"), 0)
  .description("try sample questions, with no model")
  .action(async ({ web, ...flags }) =>
    web ? (await import("./web/web-demo.ts")).runWebDemo(flags) : (await import("./demo.ts")).runTerminalDemo(flags),
  );

program
  .command("inbox")
  .description("answer for all of your agents in this terminal, in any order")
  .action(async () => (await import("./inbox/inbox.ts")).runInbox());

withPageFlags(program.command("web"), DEFAULT_PORT)
  .description("answer for all of your agents in a browser; prints a link that pairs one")
  .option("--devices", "list the paired browsers, and exit")
  .option("--forget [id]", "unpair that browser, or every browser, and exit")
  .action(async (flags) => (await import("./web/web.ts")).runWeb(flags));

addPhoneCommands(program);

const service = program.command("service").description("have headless agents wait for you with no window open");
const serviceCommands = (): Promise<typeof import("./service/commands.ts")> => import("./service/commands.ts");

withPageFlags(service.command("start").option("--web", "keep the page up too, with the flags below"), DEFAULT_PORT)
  .description("turn the service on; it stays on after a reboot")
  .action(async (flags) => (await serviceCommands()).startService(flags));

service
  .command("stop")
  .description("turn the service off, and say what still waits")
  .action(async () => (await serviceCommands()).stopService());

service
  .command("restart")
  .description("end the service's process and start another, with the same flags")
  .action(async () => (await serviceCommands()).restartService());

service
  .command("status")
  .description("say whether the service runs; exits with 0 if it does, 3 if it is off, and 1 after a fault")
  .action(async () => (await serviceCommands()).printServiceStatus());

service.command("run", { hidden: true }).action(async () => (await import("./service/run.ts")).runService());

program
  .command("list")
  .description("print who waits for an answer, oldest first")
  .option("--json", "as an array, with one entry for each questionnaire")
  .action(async (options) => (await import("./list.ts")).runList(options));

program
  .command("history")
  .description("search past questions and their answers, and print them as Markdown, newest first")
  .argument("[words...]", "each must occur, in any case")
  .option("--missed", "only those that ended without your answer arriving, with any unsent text")
  .option("--here", "only those asked in this folder or below it")
  .option("--since <when>", "such as 90m, 2h, 3d, 1w, today, yesterday, 2026-12-30 or an ISO time")
  .option("--dismiss <ids...>", "take these off the list of missed questions; `all` takes all that match")
  .option("--json", "print a JSON array")
  .action(async (words, options) => (await import("./history/history.ts")).runHistory(words, options));

program
  .command("mcp")
  .description("serve ask_user to an MCP client on stdio")
  .option("--prefer-inbox", "skip the client's form while an inbox runs")
  .option("--beside-hook", "offer no tool where the client's own question tool reaches the inbox by a hook")
  .option("--approvals", "`setup --approvals` adds this")
  .action(async (options) => (await import("./mcp/mcp.ts")).runMcp(options));

program
  .command("setup")
  .description("make your agents ask here; with no name, list them and their state")
  .argument("[agents...]", Object.keys(AGENT_TITLES).join(", "))
  .option(
    "--all",
    "every agent that is found, each with its earlier flags; with --remove, also the phone and the service",
  )
  .option("--dry-run", "say what would change, and change nothing")
  .option("--remove", "take ask-sidecar out of the agent's settings")
  .option("--approvals", "let your screens allow commands and approve plans, which they otherwise only show")
  .option("--no-hook", "Claude Code: leave its own questions alone, and give it ask_user everywhere")
  .option("--no-prefer-inbox", "use the agent's own form even while an inbox runs")
  .action(async (names, options) => (await import("./agents/setup/setup.ts")).runSetup(names, options));

program
  .command("hook")
  .description("send what an agent waits for to every inbox; `setup` installs it")
  .argument("<agent>", "as for `setup`")
  .option("--approvals", "`setup --approvals` adds this")
  .action(async (agent, options) => (await import("./agents/hook.ts")).runHook(agent, options));

program
  .command("serve")
  .description("run the sidecar for a host")
  .requiredOption("--stdio", "speak JSON-RPC on stdin and stdout")
  .action(() => void require(SIDECAR_SCRIPT));

program
  .command("doctor")
  .description("show versions, paths, who would be asked, each agent's set-up, and saved questionnaires")
  .option("--notify", "also send a test notification to your phone, and to each target in the settings")
  .action(async (options) => (await import("./doctor.ts")).runDoctor(options));

void runProgram(program);
