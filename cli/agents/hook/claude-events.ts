/** The hooks that `setup` installs. Each runs `ask-sidecar hook claude`, which reads its event from stdin. */
export const CLAUDE_HOOKS: { event: string; matcher?: string; timeoutSeconds: number; async?: true }[] = [
  { event: "PermissionRequest", matcher: "AskUserQuestion", timeoutSeconds: 86_400 },
];
