// A real agent in a scratch HOME that holds only what it needs to start offline, against the scripted model.
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runCommand } from "../../cli/command.js";
import { startProgram } from "../../support/program.js";
import { makeScratch, SYSTEM_NODE } from "../../support/scratch.js";
import { Terminal } from "../../support/terminal.js";
import { prepareCodexDaemon } from "./codex-daemon.js";
import { installedProgram } from "./install.js";
import { startAgentModel } from "./model.js";

/** All of the machine that is on an agent's PATH, so that no test can find an agent of the machine's own. */
const SYSTEM_PROGRAMS = ["sh", "bash", "env", "git", "uname", "ps", "cat", "which", "sleep"];
const PROMPT = "Ask me.";
/** Codex takes an Enter that comes right behind text for part of a paste. */
const BEFORE_ENTER_MS = 300;

const AGENTS = {
  claude: {
    headless: ["-p", PROMPT],
    ready: /❯/,
    env: (origin) => ({
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_AUTH_TOKEN: "x",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
    }),
    files: (_, cwd) => ({
      ".claude.json": { hasCompletedOnboarding: true, projects: { [cwd]: { hasTrustDialogAccepted: true } } },
      ".claude/settings.json": { permissions: { defaultMode: "default" } },
    }),
  },
  codex: {
    headless: ["exec", "--skip-git-repo-check", PROMPT],
    // A resumed session may show a waiting dialog in place of the footer.
    ready: /scripted|Press enter to confirm/,
    env: () => ({ MOCK_KEY: "x" }),
    files: (origin, cwd) => ({
      ".codex/config.toml": `model = "scripted"
model_provider = "mock"
check_for_update_on_startup = false
features = { plugins = false, apps = false }
analytics = { enabled = false }
feedback = { enabled = false }

[model_providers.mock]
name = "mock"
base_url = "${origin}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects.${JSON.stringify(cwd)}]
trust_level = "trusted"
`,
      ".codex/app-server-daemon/settings.json": { updater: { autoUpdateEnabled: false }, shutdownGraceSeconds: 0 },
    }),
    prepare: prepareCodexDaemon,
  },
  gemini: {
    headless: ["-p", PROMPT],
    ready: /Type your message/,
    env: (origin) => ({ GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: "x", GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    files: () => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-pro" },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    }),
  },
  opencode: {
    headless: ["run", PROMPT],
    ready: /Ask anything/,
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_CLAUDE_CODE: "1",
      npm_config_offline: "true",
    }),
    files: (origin) => ({
      ".config/opencode/opencode.json": {
        model: "mock/scripted",
        share: "disabled",
        enabled_providers: ["mock"],
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${origin}/v1`, apiKey: "x" },
            models: { scripted: {} },
          },
        },
      },
    }),
  },
};

function linkPrograms(bin, name) {
  if (!existsSync(bin)) {
    mkdirSync(bin);
    symlinkSync(SYSTEM_NODE, join(bin, "node"));
    for (const program of SYSTEM_PROGRAMS) {
      const path = ["/usr/bin", "/bin"].map((folder) => join(folder, program)).find(existsSync);
      if (path) symlinkSync(path, join(bin, program));
    }
  }
  symlinkSync(installedProgram(name), join(bin, name));
}

/** Puts an agent on the scratch's PATH, with a model of its own. Several agents can share a scratch. */
export async function addAgent(name, scratch = makeScratch()) {
  const { headless, ready, env, files, prepare } = AGENTS[name];
  const model = await startAgentModel();
  const bin = join(scratch.root, "bin");
  linkPrograms(bin, name);
  Object.assign(scratch.env, { PATH: bin, SHELL: join(bin, "bash") }, env(model.origin));
  for (const [path, content] of Object.entries(files(model.origin, scratch.cwd))) {
    scratch.write(join(scratch.env.HOME, path), content);
  }
  prepare?.(scratch);
  const options = (more) => ({ cwd: scratch.cwd, ...more, env: { ...scratch.env, ...more?.env } });
  const start = (args, more) => startProgram(join(bin, name), args, { input: "", ...options(more) });

  return {
    scratch,
    model,
    /** The agent's own command, on pipes. */
    start,
    /** Runs `ask-sidecar setup`, and throws if that fails. */
    async setUp(...flags) {
      const ran = await runCommand(scratch, ["setup", name, ...flags]);
      if (ran.code !== 0) throw new Error(`setup failed:\n${ran.stdout}${ran.stderr}`);
      return ran;
    },
    /** One prompt, with no terminal. */
    startHeadless: (flags = [], more = undefined) => start([...headless, ...flags], more),
    /** Resolves once its prompt shows. `send` types a message there. */
    async openTerminal(args = [], more = undefined) {
      const terminal = new Terminal(join(bin, name), args, options(more));
      await terminal.waitFor(ready, 90_000);
      async function send(text = PROMPT) {
        terminal.type(text);
        await terminal.waitFor(text);
        await sleep(BEFORE_ENTER_MS);
        terminal.press("enter");
      }
      return Object.assign(terminal, { send });
    },
  };
}
