import type { Session } from "../session.ts";

const MANUAL = "Manual: you answer every question";
const AUTO = "Auto: the model's recommendations are taken, unless it requires a person";

export function showMode(session: Session): void {
  const mode = session.autoMode.isOn
    ? "auto. The model's recommendations are taken."
    : "manual. You answer every question.";
  session.notices.tell(`Ask mode: ${mode}`);
}

export function setMode(session: Session, auto: boolean): void {
  session.autoMode.set(auto);
  showMode(session);
}

export async function pickMode(session: Session): Promise<void> {
  if (!session.ctx.hasUI) return showMode(session);
  // The present mode comes first, so that a stray Enter changes nothing.
  const options = session.autoMode.isOn ? [AUTO, MANUAL] : [MANUAL, AUTO];
  const picked = await session.ctx.ui.select("Who answers the model's questions?", options);
  if (picked && options.includes(picked) && !session.ended.aborted) setMode(session, picked === AUTO);
}
