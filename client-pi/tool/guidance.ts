import { autoGuidance, guidance } from "../../protocol/call/tool.ts";
import type { Session } from "../session.ts";

/** Before each run: offers the tool only when somebody or auto mode can answer, and says how to use it. */
export class Guidance {
  /** So that a tool which the user turned off is not turned on again. */
  #withdrawn = false;

  /** What to add to the system prompt, if anything. */
  async prepareRun(session: Session): Promise<string | undefined> {
    const { pi, settings } = session;
    const { toolName } = settings;
    const route = await session.router.prepare();
    const auto = session.autoMode.isOn || ("auto" in route && route.auto);
    const answerable = auto || route.kind !== "nobody";
    const others = pi.getActiveTools().filter((name) => name !== toolName);
    const isActive = others.length < pi.getActiveTools().length;
    if (answerable ? this.#withdrawn : isActive) {
      pi.setActiveTools(answerable ? [...others, toolName] : others);
      this.#withdrawn = !answerable;
    }
    if (!pi.getActiveTools().includes(toolName)) return undefined;
    const lines = [settings.guidance && guidance(toolName), auto && autoGuidance(toolName)].filter(Boolean);
    return lines.join("\n") || undefined;
  }
}
