// Another extension of pi, which asks before each shell command and has a command of its own.
export default function gate(pi) {
  pi.on("tool_call", async ({ toolName, input }, { ui }) => {
    if (toolName !== "bash" || (await ui.select(`Run ${input.command}`, ["Let it run", "Block it"])) === "Let it run")
      return undefined;
    return { block: true, reason: "The gate blocked it." };
  });
  pi.on("input", ({ text }) => (text === "Swallow this." ? { action: "handled" } : undefined));
  pi.registerCommand("greet", { handler: (_, { ui }) => ui.notify("The command ran.") });
  pi.registerCommand("to-start", {
    handler: (_, { sessionManager, navigateTree }) =>
      navigateTree(sessionManager.getEntries().find(({ message }) => message?.role === "assistant").id),
  });
}
