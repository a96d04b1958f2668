// The part of Claude Code's API for mods that our mod uses. Claude writes the whole API, as declarations, beside a mod
// that it loads with `--plugin-dir`.

export interface ModApi {
  env: { set(name: string, value: string | undefined): Promise<void> };
  process: {
    run(argv: string[], options: { stdin: string }): Promise<unknown>;
    spawn(request: { argv: string[]; input: string }): AsyncIterable<{ stream: "stdout" | "stderr"; text: string }>;
  };
  prompt: { submit(prompt: { text: string; asUser: true }): Promise<{ text?: string }> };
  session: { id(): Promise<string>; cwd(): Promise<string>; info(): Promise<{ transcriptPath: string }> };
  settings: { read(which: { key: string }): Promise<unknown> };
}

export interface ToolResult {
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

interface Inputs {
  "session.start": { isInteractive: boolean };
  "session.state": { waitingFor?: string };
  "classic.Elicitation": { mcp_server_name: string; message: string };
  "classic.Notification": { message: string };
  "session.append": { message: { content: ToolResult[] } };
  "session.end": { reason: string };
  "prompt.submit": object;
  "turn.start": { agentId?: string };
  "turn.complete": { agentId?: string; reason: string; answer: string };
  "tool.check": { tool: string; input: unknown; agentId?: string; tool_use_id?: string };
  "tool.run": { tool_use_id: string };
}

/** Only the result of `tool.check` has a `decision`. */
type Handler<Input> = ($: ModApi, e: Input, next: (e: Input) => Promise<{ decision?: string }>) => Promise<unknown>;

export interface On {
  <Name extends keyof Inputs>(name: Name, handler: Handler<Inputs[Name]>): void;
  <Name extends keyof Inputs>(name: Name, matcher: object, handler: Handler<Inputs[Name]>): void;
}
